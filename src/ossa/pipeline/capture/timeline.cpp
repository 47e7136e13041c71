#include "ossa/pipeline/capture/timeline.h"

#include "ossa/render/caption.h"

namespace ossa {
namespace {

constexpr Pixel fault_color{240, 175, 40, 255};
constexpr Pixel sure_color{120, 130, 145, 255};
constexpr Pixel text_color{230, 232, 236, 255};
constexpr std::array<Pixel, 2> foot_colors{{{60, 150, 255, 255}, {255, 150, 30, 255}}};

constexpr int margin = 8;
constexpr int baseline = 19;
constexpr int chart_top = 27;
constexpr int chart_height = 22;
constexpr int foot_height = 3;

}  // namespace

void fill_box(Bitmap& picture, int x, int y, PixelSize size, Pixel color) {
  for (int row = std::max(y, 0); row < std::min(y + size.height, picture.size.height); ++row) {
    for (int column = std::max(x, 0); column < std::min(x + size.width, picture.size.width);
         ++column) {
      picture.at(column, row) = color;
    }
  }
}

Timeline::Timeline(const CaptureReport& take, int width)
    : take_(take), chart_({width, height}, review_ground) {
  const mocap::Capture& capture = take.capture;
  for (const mocap::Doubt& doubt : capture.doubts) remarks_.push_back({doubt, true});
  for (const auto& [source, span] : take.faults) {
    const std::size_t view =
        std::ranges::find(take.views, source, &mocap::View::source) - take.views.begin();
    const float shift_s = capture.offsets_s[view] - take.views[view].start_s - capture.start_s;
    remarks_.push_back({{{span.time.start_s + shift_s, span.time.end_s + shift_s}, span.reason}});
  }

  const std::size_t columns = width - 2 * margin, frames = capture.frames.size();
  for (std::size_t x = 0; x < columns; ++x) {
    // A column of a long clip shows the worst of its frames.
    const std::size_t first = x * frames / columns;
    const Remark* gravest = nullptr;
    float confidence = 1;
    for (std::size_t i = first; i < std::max((x + 1) * frames / columns, first + 1); ++i) {
      confidence = std::min(confidence, capture.frames[i].confidence);
      const Remark* remark = remark_at(i);
      if (remark != nullptr && (gravest == nullptr || remark->is_doubt)) gravest = remark;
    }
    const Pixel color = gravest == nullptr  ? sure_color
                        : gravest->is_doubt ? doubt_color
                                            : fault_color;
    const int bar = std::max<int>(std::lround(confidence * chart_height), 4);
    fill_box(chart_, margin + x, chart_top + chart_height - bar, {1, bar}, color);
    for (std::size_t side = 0; side < foot_colors.size(); ++side) {
      if (!capture.frames[first].planted[side]) continue;
      const int top = chart_top + chart_height + 2 + side * (foot_height + 1);
      fill_box(chart_, margin + x, top, {1, foot_height}, foot_colors[side]);
    }
  }
}

const Timeline::Remark* Timeline::remark_at(std::size_t frame) const {
  const float time_s = frame / take_.capture.fps;
  const auto found = std::ranges::find_if(remarks_, [&](const Remark& it) {
    return time_s >= it.span.time.start_s - 1e-3f && time_s <= it.span.time.end_s + 1e-3f;
  });
  return found == remarks_.end() ? nullptr : &*found;
}

bool Timeline::is_doubtful(std::size_t frame) const {
  const Remark* remark = remark_at(frame);
  return remark != nullptr && remark->is_doubt;
}

Bitmap Timeline::draw(std::size_t frame) const {
  Bitmap strip = chart_;
  const int width = strip.size.width - 2 * margin;
  const int at = margin + (frame + 0.5) * width / take_.capture.frames.size();
  fill_box(strip, at - 1, chart_top - 2, {2, height - chart_top - 2}, text_color);

  const std::string heading = fmt::format("{}  {:.2f} s", take_.name, frame / take_.capture.fps);
  const int used = draw_text(strip, heading, margin, baseline, width / 3, {.color = text_color});
  if (const Remark* remark = remark_at(frame)) {
    draw_text(strip, (remark->is_doubt ? "doubtful: " : "") + remark->span.reason,
              used + 3 * margin, baseline, width - used - 2 * margin,
              {.color = remark->is_doubt ? doubt_color : fault_color, .bold = remark->is_doubt});
  }
  return strip;
}

}  // namespace ossa

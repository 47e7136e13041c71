#include "ossa/report/plot.h"

#include "ossa/base/math.h"

namespace ossa::html {
namespace {

constexpr Vec2 size{340, 130};
constexpr Vec2 origin{34, 110};  ///< Of the axes; Y runs down the picture.
constexpr Vec2 corner{322, 8};
constexpr std::size_t most_points = 300;

/// 1, 2 or 5 times a power of ten, which cuts the range into at most five parts.
float tick_step(float range) {
  const float power = std::pow(10.0f, std::floor(std::log10(range / 5)));
  for (const float factor : {1.0f, 2.0f, 5.0f}) {
    if (range <= 5 * factor * power) return factor * power;
  }
  return 10 * power;
}

std::string number(float x) { return fmt::format("{:.1f}", x); }

Markup level_line(float y, std::string_view style) {
  return empty_element("line", {{"class", style},
                                {"x1", number(origin.x)},
                                {"x2", number(corner.x)},
                                {"y1", number(y)},
                                {"y2", number(y)}});
}

Markup label(Vec2 at, std::string_view anchor, const std::string& text) {
  return element("text", {{"x", number(at.x)}, {"y", number(at.y)}, {"text-anchor", anchor}}, text);
}

/// Maps seconds from the start, and values, onto the picture.
struct Axes {
  Vec2 range;

  Vec2 at(float seconds, float value) const {
    return origin + clamp(Vec2(seconds, value) / range, 0.0f, 1.0f) * (corner - origin);
  }
};

Markup grid(const Axes& axes, float start_s) {
  Markup lines;
  const float rise = tick_step(axes.range.y), run = tick_step(axes.range.x);
  for (int i = 0; i * rise <= axes.range.y; ++i) {
    const Vec2 at = axes.at(0, i * rise);
    lines +=
        level_line(at.y, "grid") + label(at + Vec2(-5, 4), "end", fmt::format("{:g}", i * rise));
  }
  for (int i = 0; i <= 5; ++i) {
    const float time_s = run * (std::ceil(start_s / run) + static_cast<float>(i));
    if (time_s - start_s > axes.range.x) break;
    lines +=
        label(axes.at(time_s - start_s, 0) + Vec2(0, 15), "middle", fmt::format("{:g} s", time_s));
  }
  return lines;
}

}  // namespace

Markup time_plot(const TimePlot& plot) {
  if (plot.values.empty()) return {};
  const auto place_of = [&](const float& value) {
    return Vec2(plot.step_s * static_cast<float>(&value - plot.values.data()), value);
  };
  const Vec2 peak = place_of(*std::ranges::max_element(plot.values));
  const Vec2 range(place_of(plot.values.back()).x, 1.1f * std::max(peak.y, plot.limit.value_or(0)));
  const auto usable = [](float x) { return x > 1e-6f && x < 1e30f ? x : 1; };
  const Axes axes{{usable(range.x), usable(range.y)}};

  std::string points;
  const std::size_t stride = (plot.values.size() + most_points - 1) / most_points;
  for (std::size_t i = 0; i < plot.values.size(); i += stride) {
    const auto part = plot.values.subspan(i, std::min(stride, plot.values.size() - i));
    const Vec2 top = place_of(*std::ranges::max_element(part));
    points += fmt::format("{:.1f},{:.1f} ", axes.at(top.x, top.y).x, axes.at(top.x, top.y).y);
  }
  Markup shapes = grid(axes, plot.start_s);
  if (plot.limit) shapes += level_line(axes.at(0, *plot.limit).y, "limit");
  const Vec2 mark = axes.at(peak.x, peak.y);
  shapes += empty_element("polyline", {{"class", "trace"}, {"points", points}});
  shapes += empty_element(
      "circle", {{"class", "peak"}, {"cx", number(mark.x)}, {"cy", number(mark.y)}, {"r", "3"}});
  return element("svg", {{"viewBox", fmt::format("0 0 {} {}", size.x, size.y)}, {"role", "img"}},
                 shapes);
}

}  // namespace ossa::html

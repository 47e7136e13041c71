#include "ossa/pipeline/sheet.h"

#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/humanoid/find.h"
#include "ossa/media/codec.h"
#include "ossa/pipeline/sheet_cast.h"

namespace ossa {
namespace {

constexpr int usual_cell_height = 360;
constexpr int lone_cell_height = 560;  ///< Where there is one moment, as of a rest pose.
/// Files stand beside each other while a row then has no more pictures; otherwise they are stacked,
/// each moment under its like.
constexpr std::size_t widest_row = 8;

/// How an overview of up to so many clips is laid out: each is about 1,700 pixels wide.
struct OverviewLayout {
  std::size_t clips;
  std::string_view sides;
  int moments;
  int across;
  PixelSize cell;
};
constexpr std::array overview_layouts{
    OverviewLayout{2, "front,left", 7, 1, {240, 300}},
    OverviewLayout{6, "front-left", 8, 1, {208, 260}},
    OverviewLayout{16, "front-left", 5, 2, {164, 204}},
    OverviewLayout{36, "front-left", 4, 3, {136, 164}},
    OverviewLayout{72, "front-left", 3, 4, {124, 144}},
    OverviewLayout{300, "front-left", 3, 5, {108, 120}},
};

/// For each clip, one a member.
using Reels = std::vector<std::vector<Footage>>;

/// With `ends`, from the clip's first frame to its last, or round a loop whose last is its first.
/// Otherwise the middles of equal parts, which say more when there are few.
std::vector<float> spread_times(const Clip& clip, int count, bool ends) {
  const TimeRange range = time_range(clip);
  if (range.duration_s() <= 0) return {range.start_s};
  ends = ends && count > 1;
  const float step = range.duration_s() / (ends && !clip.loop ? count - 1 : count);
  std::vector<float> times(count);
  for (int i = 0; i < count; ++i) times[i] = range.start_s + step * (ends ? i : i + 0.5f);
  return times;
}

std::vector<float> choose_times(const std::optional<Clip>& clip, const Moments& moments,
                                Warnings& warnings) {
  if (moments.times_s.empty()) return spread_times(clip.value_or(Clip()), moments.count, true);
  const float latest = std::ranges::max(moments.times_s);
  if (clip && latest > time_range(*clip).end_s + 0.005f) {
    warn(warnings, "clip \"{}\" ends at {:.2f} s, so {:.2f} s shows its last frame", clip->name,
         time_range(*clip).end_s, latest);
  }
  return moments.times_s;
}

Reels plan_all_footage(const SheetCast& cast) {
  Reels reels;
  for (const std::vector<Showing>& showings : cast.clips) {
    std::vector<Footage>& together = reels.emplace_back();
    for (const Showing& showing : showings) together.push_back(plan_showing(cast, showing));
    level_cameras(together);
  }
  return reels;
}

/// A strip for each clip, side and member, in that order. Sides are named on each strip unless
/// there is only one.
Sheet film_sheet(const SheetCast& cast, const Reels& reels, std::span<const Viewpoint> viewpoints,
                 PixelSize cell) {
  const bool one_side = viewpoints.size() == 1;
  const std::size_t members = cast.members.size();
  Sheet sheet = titled_sheet(cast, one_side ? viewpoints[0].name : "");
  sheet.strips.resize(reels.size() * viewpoints.size() * members);
  Progress progress("Rendering", reels.size() * members);
  parallel_for(reels.size() * members, [&](std::size_t i) {
    const std::size_t clip = i / members, who = i % members;
    const Showing& showing = cast.clips[clip][who];
    const Footage& footage = reels[clip][who];
    auto rows = film_footage(cast.members[who].actor, footage, viewpoints, cell,
                             shared_range(cast, reels[clip], viewpoints, cell));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      SheetStrip& strip = sheet.strips[(clip * rows.size() + row) * members + who];
      strip = headed_strip(cast, showing, one_side ? "" : viewpoints[row].name);
      for (std::size_t column = 0; column < rows[row].size(); ++column) {
        strip.cells.push_back(
            captioned(std::move(rows[row][column]), cast, showing, footage.moments[column]));
      }
    }
    progress.advance();
  });
  return sheet;
}

}  // namespace

ContactSheet contact_sheet(std::span<const SheetInput> inputs, const Path& path,
                           const SheetOptions& options, Warnings& warnings) {
  const ImageFormat format = image_format_for(path);
  ContactSheet result;
  result.sides = options.sides.empty() ? parse_sides("front,left") : options.sides;
  const std::vector<Viewpoint> viewpoints = viewpoints_of(result.sides);
  SheetCast cast = assemble_cast(inputs, options, warnings);
  std::size_t columns = 0;
  for (std::vector<Showing>& showings : cast.clips) {
    for (Showing& showing : showings) {
      showing.times_s = choose_times(showing.clip, options.moments, warnings);
      columns = std::max(columns, showing.times_s.size());
    }
  }
  const Reels reels = plan_all_footage(cast);

  const int height = columns > 1 ? usual_cell_height : lone_cell_height;
  result.cell = options.cell.value_or(fitting_cell(reels, viewpoints, height));
  if (const std::size_t cells = columns * reels.size() * viewpoints.size() * inputs.size();
      cells * result.cell.area() > max_image_pixels) {
    fail("{} pictures of {} by {} are more than {} pixels; ask for fewer, or a smaller --cell",
         cells, result.cell.width, result.cell.height, max_image_pixels);
  }
  Sheet sheet = film_sheet(cast, reels, viewpoints, result.cell);
  if (columns * inputs.size() <= widest_row) sheet.strips_across = inputs.size();
  const Bitmap page = draw_sheet(sheet);
  result.file = {path, encode_image(page, format)};
  result.size = page.size;
  for (std::size_t clip = 0; clip < reels.size(); ++clip) {
    for (const Showing& showing : cast.clips[clip]) {
      result.clips.push_back(drawn_clip(cast, showing, reels[clip][showing.member]));
    }
  }
  return result;
}

OutputFile overview_sheet(const Scene& scene, const Path& png,
                          std::span<const std::string> clips_first, Warnings& warnings) {
  const ImageFormat format = image_format_for(png);
  std::vector<Clip> clips = scene.clips;
  std::ranges::stable_sort(clips, {},
                           [&](const Clip& it) { return std::ranges::find(clips_first, it.name); });
  if (const std::size_t most = overview_layouts.back().clips; clips.size() > most) {
    warn(warnings, "the overview shows {} of {} clips; see the rest with ossa render --clip", most,
         clips.size());
    clips.resize(most);
  }
  OverviewLayout layout =
      *std::ranges::lower_bound(overview_layouts, clips.size(), {}, &OverviewLayout::clips);
  const RoleMap roles = find_humanoid(scene).humanoid.value_or(Humanoid()).roles;
  SheetCast cast;
  cast.members.push_back(
      {"the overview", to_string(png.stem()), make_actor(scene, {.roles = roles}, warnings)});
  for (const Clip& clip : clips) {
    cast.clips.push_back({{.clip = clip, .times_s = spread_times(clip, layout.moments, false)}});
  }
  if (clips.empty()) {
    cast.clips.push_back({{.times_s = {0}}});
    layout = {1, "front,left,back", 1, 3, {lone_cell_height, lone_cell_height}};
  }
  Sheet sheet = film_sheet(cast, plan_all_footage(cast), viewpoints_of(parse_sides(layout.sides)),
                           layout.cell);
  sheet.strips_across = layout.across;
  return {png, encode_image(draw_sheet(sheet), format)};
}

}  // namespace ossa

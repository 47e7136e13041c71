#include "ossa/gear/checks/tally.h"

#include "ossa/base/text.h"
#include "ossa/check/playback.h"

namespace ossa::clipping {
namespace {

/// Free cloth has no skin of its own to follow, and is allowed this many times as much.
constexpr float free_cloth_allowance = 2;
/// A fault that shows while the body stands shows all the time, and warns this much sooner.
constexpr float standing_strictness = 4;

struct Rule {
  CheckLimit CheckLimits::* limit;
  std::string_view series;
  std::string_view why_unchecked;
  std::string_view remedy;
};

constexpr std::array<Rule, gear_check_names.size()> rules{{
    {&CheckLimits::show_through, "Skin that shows through, %", "no item lies over skin",
     "`ossa dress --fix` moves the item clear, or changes its weights"},
    {&CheckLimits::holes, "Claimed skin that is bare, %", "no item claims to cover skin",
     "close the gap in the item; if it is meant, dress again to record what is covered"},
    {&CheckLimits::layers, "Inner item that shows through, %", "no item lies over another",
     "`ossa dress --fix` moves the outer item clear; or put them on in the other order"},
    {&CheckLimits::floating_gear, "Underside that touches nothing, %",
     "there is no rigid item or strap", "attach it again, or turn a flatter side to the body"},
}};

std::string describe(const Outfit& outfit, const Track& track, const Finding& found) {
  const std::string& item = outfit.layers[track.item].name;
  const std::string where = found.region == none ? "" : " at the " + region_name(found.region);
  const std::string depth =
      found.region == none ? "" : fmt::format(", by up to {:.0f} mm", 1000 * found.depth_m);
  if (track.check == GearCheck::holes) {
    return fmt::format("{} leaves {:.2f}% of its skin bare{}", item, found.percent, where);
  }
  if (track.check == GearCheck::floating) {
    return found.percent < 100 ? fmt::format("{:.0f}% of the underside of {} rests{}",
                                             100 - found.percent, item, where)
                               : fmt::format("{} floats at least {:.0f} mm clear{}", item,
                                             1000 * found.depth_m, where);
  }
  return fmt::format("{:.2f}% of the {} under {} shows through{}{}", found.percent,
                     outfit.layers[track.inner].name, item, where, depth);
}

void raise_part(CheckResult& result, std::string_view by, const std::string& name, float value) {
  const auto part = std::ranges::find_if(
      result.parts, [&](const ResultPart& it) { return it.by == by && it.name == name; });
  if (part == result.parts.end()) {
    result.parts.push_back({std::string(by), name, value});
  } else {
    part->value = std::max(part->value, value);
  }
}

}  // namespace

Tally::Tally(const Scene& scene, const Outfit& outfit, const CheckLimits& limits,
             std::span<const FrameOfClip> frames)
    : scene_(scene), outfit_(outfit), limits_(limits), frames_(frames) {
  for (std::size_t f = 1; f < frames.size(); f += blank_clips_.back().frames) {
    const checks::PlayedClip played = checks::frames_of(scene, frames[f].clip);
    blank_clips_.push_back({.clip = played.clip.name,
                            .status = Status::pass,
                            .series = std::vector<float>(played.frames),
                            .start_s = played.start_s,
                            .step_s = played.step_s,
                            .clip_index = played.index,
                            .frames = played.frames});
  }
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const float limit = (limits.*rules[i].limit).fail;
    results_.push_back({.name = std::string(gear_check_names[i]),
                        .limit = limit,
                        .unit = "%",
                        .summary = std::string(rules[i].why_unchecked),
                        .series_label = std::string(rules[i].series),
                        .series_limit = limit});
  }
}

Place Tally::place_of(const ShapeMix& shape, const Track& track, std::size_t frame) const {
  const Finding& found = track.frames[frame];
  const Layer& item = outfit_.layers[track.item];
  const Rule& rule = rules[static_cast<int>(track.check)];
  const int clip = frames_[frame].clip;
  CheckLimit limit = limits_.*rule.limit;
  if (clip == none && track.check != GearCheck::floating) limit.warn /= standing_strictness;
  if (clip != none && track.check == GearCheck::show_through && item.wear.hangs_free) {
    limit = {free_cloth_allowance * limit.warn, free_cloth_allowance * limit.fail};
  }
  return {.value = found.percent,
          .what = describe(outfit_, track, found),
          .clip = clip == none ? "" : scene_.clips[clip].name,
          .time_s = clip == none ? std::nullopt : std::optional(frames_[frame].time_s),
          .joint = found.joint == none ? "" : node_label(scene_, found.joint),
          .position = found.position,
          .kind = std::string(gear_check_names[static_cast<int>(track.check)]),
          .status = limit.judge(found.percent),
          .limit = limit.fail,
          .unit = "%",
          .cause = "gear",
          .remedy = std::string(rule.remedy),
          .clip_index = clip,
          .item = item.name,
          .region = found.region == none ? "" : region_name(found.region),
          .morph = shape_label(shape),
          .shape = shape};
}

void Tally::add(const ShapeMix& shape, const Track& track) {
  if (track.samples == 0) return;
  CheckResult& result = results_[static_cast<int>(track.check)];
  if (result.samples == 0) result.clips = blank_clips_;
  result.samples += track.samples * track.frames.size();

  result.places.push_back(place_of(shape, track, 0));
  std::size_t first = 1;
  for (ClipResult& clip : result.clips) {
    std::size_t worst = first;
    for (int f = 0; f < clip.frames; ++f) {
      const float percent = track.frames[first + f].percent;
      clip.series[f] = std::max(clip.series[f], percent);
      if (percent > track.frames[worst].percent) worst = first + f;
    }
    result.places.push_back(place_of(shape, track, worst));
    first += clip.frames;
  }

  const float worst = std::ranges::max(track.frames, {}, &Finding::percent).percent;
  raise_part(result, "item", outfit_.layers[track.item].name, worst);
  raise_part(result, "morph", shape_label(shape), worst);
  for (int region = 0; region < region_count; ++region) {
    float most = 0;
    for (const Finding& found : track.frames) most = std::max(most, found.by_region[region]);
    if (most > 0) raise_part(result, "region", region_name(region), most);
  }
}

std::vector<CheckResult> Tally::finish() && {
  for (CheckResult& result : results_) conclude(result);
  return std::move(results_);
}

}  // namespace ossa::clipping

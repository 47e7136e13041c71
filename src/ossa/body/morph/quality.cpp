#include "ossa/body/morph/quality.h"

#include "ossa/base/parallel.h"
#include "ossa/body/morph/folds.h"

namespace ossa::morphing {
namespace {

constexpr float unmatched_mm = 10;
constexpr int design_samples = 10000;

/// A bare body comes out under the warning. Clothes, whose folds are left out on purpose, may
/// not, but a morph that fails no longer looks like its design.
struct Bar {
  const char* name;
  const char* label;
  float SurfaceGap::* value;
  const char* unit;
  CheckLimit limit;
};

constexpr std::array bars{
    Bar{"mean", "the mean distance", &SurfaceGap::mean_mm, "mm", {2, 4}},
    Bar{"p95", "the 95th percentile", &SurfaceGap::p95_mm, "mm", {4.5f, 12}},
    Bar{"unmatched", "the unmatched share", &SurfaceGap::unmatched_pct, "%", {5, 10}},
};

/// One compared point; `segment` is `none` for one that is left out.
struct Gap {
  float mm = 0;
  int segment = none;
};

SurfaceGap summary_of(std::span<const Gap> gaps) {
  std::vector<float> mm;
  for (const Gap& gap : gaps) {
    if (gap.segment != none) mm.push_back(gap.mm);
  }
  if (mm.empty()) return {};
  std::ranges::sort(mm);
  const float far = mm.end() - std::ranges::upper_bound(mm, unmatched_mm);
  return {static_cast<float>(std::accumulate(mm.begin(), mm.end(), 0.0) / mm.size()),
          mm[mm.size() * 95 / 100], 100 * far / mm.size(), mm.size()};
}

std::vector<Gap> measure_each(std::size_t count, const std::function<Gap(std::size_t)>& measure) {
  std::vector<Gap> gaps(count);
  parallel_blocks(count, 512, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) gaps[i] = measure(i);
  });
  return gaps;
}

/// The segments with the largest part of the distance, worst first.
std::vector<Place> worst_places(const MorphBase& base, std::span<const Gap> gaps) {
  std::vector<float> sums(base.segments.size());
  for (const Gap& gap : gaps) {
    if (gap.segment != none) sums[gap.segment] += square(gap.mm);
  }
  const float total = std::max(std::accumulate(sums.begin(), sums.end(), 0.0f), 1e-12f);
  std::vector<Place> places;
  for (std::size_t s = 0; s < sums.size(); ++s) {
    const std::string role(role_name(base.segments[s].role));
    const float share = 100 * sums[s] / total;
    places.push_back({.value = share,
                      .what = fmt::format("{:.0f}% of the misfit is at {}", share, role),
                      .joint = role});
  }
  std::ranges::stable_sort(places, std::greater(), &Place::value);
  places.resize(3);
  return places;
}

std::string likely_cause(const MorphQuality& quality, const Design& design, const Place& worst) {
  const Role role = left_of(*role_named(worst.joint));
  const bool extra = quality.from_design.mean_mm > 2 * quality.to_design.mean_mm;
  if (extra) {
    return fmt::format(
        "the design has {} that the base cannot form; remove that, or wear it as gear",
        role == Role::head || role == Role::neck ? "hair or a hat" : "loose clothes or a prop");
  }
  if (role == Role::left_foot)
    return "the design has shoes or no toes, unlike the base; keep shoes as gear";
  if (role == Role::head) return "the head is too unlike the base's; start from a closer base";
  if (quality.to_design.mean_mm > 2 * quality.from_design.mean_mm) {
    return "the design lacks a part of the body, or hides it; close its holes and part its limbs";
  }
  if (role == Role::left_hand || is_finger(role)) {
    return "the hands are too unlike the base's; leave out --fit-hands";
  }
  return design.rigged
             ? "the design is too unlike the base; start from a closer one, or lower --detail"
             : "its limbs may have been misplaced; rig it first with `ossa rig --hints`";
}

CheckResult fold_check(const MorphBase& base, const FittedShape& fit, int folded) {
  CheckResult check{.name = "folded",
                    .status = Status::pass,
                    .value = static_cast<float>(folded),
                    .unit = "triangles",
                    .samples = base.mesh.triangles.size(),
                    .summary = fmt::format("{} triangles face the other way", folded)};
  if (folded == 0) return check;
  check.status = fit.exact ? Status::warn : Status::fail;
  check.remedy = fit.exact ? "they do so in the design itself; smooth it there"
                           : "the design is too unlike the base; raise --detail";
  return check;
}

}  // namespace

MorphQuality measure_fit(const MorphBase& base, const Design& design, const OuterSkin& target,
                         const FittedShape& fit) {
  const std::vector<Vec3> posed = posed_skin(base, fit.skin, fit.pivots, fit.pose);
  const auto segment_at = [&](VertexIndex v) {
    return base.kept[v] > 0 && !fit.exact ? none : heaviest_joint(base.weights[v]);
  };
  const std::vector<Gap> forward = measure_each(posed.size(), [&](std::size_t v) -> Gap {
    if (base.moving.areas[v] == 0 || segment_at(v) == none) return {};
    const auto found = target.nearest.to(posed[v]);
    return {1000 * (found ? found->distance : design.height), segment_at(v)};
  });
  const NearestSurface surface(posed, base.mesh.triangles);
  const std::vector<AreaSample> samples = sample_evenly(target, design_samples);
  const std::vector<Gap> backward = measure_each(samples.size(), [&](std::size_t i) -> Gap {
    const auto found = surface.to(samples[i].position);
    if (!found) return {1000 * design.height, 0};
    return {1000 * found->distance, segment_at(base.mesh.triangles[found->triangle][0])};
  });

  MorphQuality quality{summary_of(forward), summary_of(backward),
                       static_cast<int>(folded_triangles(base.mesh, fit.skin).size())};
  for (const Bar& bar : bars) {
    const bool onward = quality.to_design.*bar.value >= quality.from_design.*bar.value;
    const SurfaceGap& gap = onward ? quality.to_design : quality.from_design;
    const float value = gap.*bar.value;
    CheckResult& check = quality.checks.emplace_back(
        CheckResult{.name = bar.name,
                    .status = bar.limit.judge(value),
                    .value = value,
                    .limit = bar.limit.fail,
                    .unit = bar.unit,
                    .samples = gap.samples,
                    .summary = fmt::format("{} {} the design is {:.1f} {}", bar.label,
                                           onward ? "to" : "from", value, bar.unit)});
    if (check.status == Status::pass) continue;
    check.places = worst_places(base, onward ? forward : backward);
    check.places.front().status = check.status;
    for (Place& place : check.places) place.unit = "%";
    check.remedy = likely_cause(quality, design, check.places.front());
  }
  quality.checks.push_back(fold_check(base, fit, quality.folded));
  for (const VertexIndex v : base.mesh.welded) {
    quality.gaps_mm.push_back(forward[v].segment == none ? std::nanf("") : forward[v].mm);
  }
  return quality;
}

}  // namespace ossa::morphing

#include "ossa/body/anny/identity.h"

#include "ossa/base/error.h"
#include "ossa/base/text.h"
#include "ossa/body/anny/blend_kernel.h"

namespace ossa::anny {
namespace {

[[noreturn]] void refuse_name(const Model& model, std::string_view name) {
  constexpr std::size_t most_hints = 6;
  const std::string pattern = fmt::format("*{}*", name);
  std::vector<std::string> alike;
  for (const Trait& trait : traits) {
    if (matches_glob(pattern, trait.name)) alike.emplace_back(trait.name);
  }
  for (const LocalChange& change : model.local_changes) {
    if (matches_glob(pattern, change.name)) alike.push_back(change.name);
  }
  alike.resize(std::min(alike.size(), most_hints));
  fail("\"{}\" is no parameter of the body; {}`ossa body --list` shows them all", name,
       alike.empty() ? "" : fmt::format("try {}; ", join(alike)));
}

std::vector<float> target_weights(const Model& model, const Phenotype& phenotype) {
  std::vector<float> weights(model.targets.size());
  const ExtremeShares shares(phenotype);
  for (const auto [extremes, target] : model.trait_targets) {
    weights[target] += shares.weight_of(extremes);
  }
  for (const auto& [name, value] : phenotype.local_changes) {
    const auto change = std::ranges::lower_bound(model.local_changes, name, {}, &LocalChange::name);
    if (change == model.local_changes.end() || change->name != name) refuse_name(model, name);
    weights[value > 0 ? change->more : change->less] += std::abs(value);
  }
  return weights;
}

std::vector<Vec3> blend(const Model& model, std::span<const Vec3> start,
                        std::span<WeightedTarget> targets) {
  const std::size_t padded = (model.points.size() / block_points + 1) * block_points;
  std::vector<Vec3> points;
  points.reserve(padded);
  points.assign(start.begin(), start.end());
  points.resize(padded);
  add_targets(model.blocks, targets, points);
  points.resize(model.points.size());
  return points;
}

}  // namespace

Identity evaluate(const Model& model, const Phenotype& phenotype) {
  check_ranges(phenotype);
  const std::vector<float> weights = target_weights(model, phenotype);
  std::vector<WeightedTarget> used;
  for (std::size_t t = 0; t < weights.size(); ++t) {
    if (weights[t] != 0) used.push_back({model.targets[t], weights[t]});
  }
  Identity identity{blend(model, model.points, used)};

  float sole = infinity;
  float crown = -infinity;
  for (const Vec3& point : std::span(identity.points).first(model.skin_points)) {
    sole = std::min(sole, point.y);
    crown = std::max(crown, point.y);
  }
  identity.stature_m = crown - sole;
  identity.lift_m = -sole;
  for (Vec3& point : identity.points) point.y -= sole;
  identity.joints.reserve(model.bones.size());
  for (const Bone& bone : model.bones)
    identity.joints.push_back(mean_of(identity.points, bone.head));
  return identity;
}

std::vector<Vec3> offsets_of(const Model& model, TargetIndex target) {
  WeightedTarget whole{model.targets[target], 1};
  return blend(model, {}, {&whole, 1});
}

Phenotype with_stature(const Model& model, Phenotype phenotype, float stature_m) {
  const auto stature_at = [&](float height) {
    phenotype.height = height;
    return evaluate(model, phenotype).stature_m;
  };
  const float shortest = stature_at(0);
  const float tallest = stature_at(1);
  if (!(stature_m >= shortest && stature_m <= tallest)) {
    fail("this body cannot be {} m tall; give from {:.2f} to {:.2f} metres", stature_m,
         std::ceil(100 * shortest) / 100, std::floor(100 * tallest) / 100);
  }
  // Stature is linear in `height`, but for changes of the lowest and highest point.
  constexpr int steps = 4;
  float height = 0;
  for (int step = 0; step < steps && tallest > shortest; ++step) {
    height += (stature_m - stature_at(height)) / (tallest - shortest);
    height = std::clamp(height, 0.0f, 1.0f);
  }
  phenotype.height = height;
  return phenotype;
}

}  // namespace ossa::anny

#include "ossa/gear/garment/figure.h"

#include "ossa/base/error.h"
#include "ossa/base/parallel.h"
#include "ossa/gear/garment/placement.h"
#include "ossa/humanoid/find.h"

namespace ossa::tailoring {
namespace {

// A garment fits already if hardly any of its outside is under the skin, and some of it hugs.
constexpr float most_sunk_share = 0.015f;
constexpr float least_hugging_share = 0.15f;
constexpr float hugging_gap_m = 0.02f;

/// Flesh differs from figure to figure over about this distance; what is narrower is the cloth's.
constexpr float flesh_m = 0.04f;
constexpr float flesh_tolerance_m = 0.012f;
constexpr float flesh_stiffness = 0.03f;  ///< Against any swelling, beside a dent's 1.
constexpr int flesh_rounds = 4;

/// Where a rig's joints put the garment that is skinned to it.
std::optional<Placement> placement_by_joints(const Scene& source, const Skeleton& skeleton) {
  if (source.skins.empty()) return std::nullopt;
  const std::optional<Humanoid> rig = find_humanoid(source).humanoid;
  if (!rig) return std::nullopt;
  const std::vector<Mat4> world = world_matrices(source, rest_pose(source).local);
  std::vector<Vec3> theirs;
  std::vector<Vec3> ours;
  for (const Bone& bone : skeleton.bones) {
    const Role left = on(Side::left, bone.role);
    if (left != Role::left_upper_arm && left != Role::left_upper_leg) continue;
    theirs.emplace_back(world[(*rig)[bone.role]][3]);
    ours.push_back(bone.pivot);
  }
  const Transform to_stage = best_similarity(theirs, ours);
  return Placement{
      to_stage, pose_on_joints(skeleton, morphing::role_points(*rig, world, to_matrix(to_stage)))};
}

/// Thickens and thins the skin, smoothly, until the cloth rests on it.
void add_flesh(WeldedMesh& skin, const Skeleton& skeleton, const GarmentSamples& samples) {
  const OuterSkin surface(skin.positions, skin.triangles);
  std::vector<std::pair<MeshPoint, SurfelMatch>> matches;
  for (const auto& [position, normal, unused] : samples.surfels) {
    const auto found = surface.facing(position, normal, 0.08f);
    if (!found) continue;
    const Vec3 way = surface.normal_at(*found);
    matches.push_back({{skin.triangles[found->triangle], found->weights},
                       {.gap = std::copysign(found->distance, dot(position - found->position, way)),
                        .agreement = dot(normal, way),
                        .snugness = snugness_of(
                            skeleton, skeleton.weights[skin.triangles[found->triangle][0]])}});
  }
  const SurfaceGraph graph = morphing::surface_graph(skin, 0.01f);
  morphing::Field swelling(skin.positions.size());  // Along the normal; X alone is used.
  for (int round = 0; round < flesh_rounds; ++round) {
    std::vector<double> mass = graph.areas;
    for (double& it : mass) it *= flesh_stiffness;
    morphing::Field pulls(mass.size());
    for (const auto& [at, match] : matches) {
      SurfelMatch now = match;
      for (int k = 0; k < 3; ++k) now.gap -= at.shares[k] * swelling[at.corners[k]].x;
      const double pull = pull_of(now, flesh_tolerance_m) * samples.area / samples.surfels.size();
      for (int k = 0; k < 3; ++k) {
        mass[at.corners[k]] += pull * at.shares[k];
        pulls[at.corners[k]].x += pull * at.shares[k] * (match.gap - resting_gap_m);
      }
    }
    morphing::Diffusion(graph, mass, flesh_m).solve(pulls);
    swelling = std::move(pulls);
  }
  // Along smoothed normals, or a navel would turn inside out.
  const std::vector<Vec3> ways = Blur(graph, 0.01f)(surface.normals);
  for (std::size_t v = 0; v < ways.size(); ++v) {
    skin.positions[v] += static_cast<float>(swelling[v].x) * ways[v];
  }
}

}  // namespace

std::optional<Transform> already_fitted(const WeldedMesh& garment, const Wearer& wearer) {
  const GarmentSamples samples = sample_outside(garment);
  const float size = wearer.size();
  for (const float metres : usual_units) {
    const Transform scaling{.scale = Vec3(metres)};
    const std::vector<Surfel> surfels = placed(samples, scaling, 1000).surfels;
    int sunk = 0;
    int hugging = 0;
    for (const auto& [position, normal, unused] : surfels) {
      const auto found = wearer.nearest.to(position, 0.1f * size);
      if (!found) continue;
      const Vec3 way =
          blend(wearer.normals, wearer.skin.triangles[found->triangle], found->weights);
      const float gap = std::copysign(found->distance, dot(position - found->position, way)) / size;
      if (gap < -0.002f) ++sunk;
      if (std::abs(gap) < hugging_gap_m && dot(normal, way) > 0.8f) ++hugging;
    }
    if (sunk < most_sunk_share * surfels.size() && hugging > least_hugging_share * surfels.size()) {
      return scaling;
    }
  }
  return std::nullopt;
}

GuessedFigure guess_figure(const GearItem& garment, const Wearer& wearer, std::string_view place) {
  const Dummy dummy = dummy_of(wearer);
  const Skeleton& skeleton = dummy.skeleton;
  const GarmentSamples samples = sample_outside(garment.shape);
  if (samples.surfels.empty()) fail("has no surface with any area");
  const std::optional<Placement> by_joints = placement_by_joints(garment.source, skeleton);
  const std::vector<Placement> placements =
      by_joints ? std::vector{*by_joints} : likely_placements(dummy, samples, place, wearer.height);
  if (placements.empty()) {
    fail("has the shape of no part of this body; give --made-on, or --attach if it is a prop");
  }
  std::vector<DummyFit> fits(placements.size());
  parallel_for(fits.size(), [&](std::size_t i) {
    const Placement& it = placements[i];
    fits[i] = fit_dummy(dummy, placed(samples, it.to_stage, 400), it.pose, it.pose);
    fits[i].misfit += it.doubt;
  });
  const std::ptrdiff_t best = std::ranges::min_element(fits, {}, &DummyFit::misfit) - fits.begin();
  const Transform& to_stage = placements[best].to_stage;
  const GarmentSamples staged = placed(samples, to_stage, std::ssize(samples.surfels));
  const DummyFit fit = fit_dummy(
      dummy, placed(staged, {}, 1500), placements[best].pose, fits[best].pose,
      {.rounds = 10, .surfels = 9000, .first_tolerance_m = 0.02f, .last_tolerance_m = 0.012f});

  WeldedMesh skin = wearer.skin;
  const std::vector<BoneMap> maps = bone_maps(skeleton, fit.pose);
  for (std::size_t v = 0; v < skin.positions.size(); ++v) {
    const Surfel own{transform_point(skeleton.to_stage, skin.positions[v])};
    skin.positions[v] = posed(skeleton, maps, own, skeleton.weights[v]).position;
  }
  add_flesh(skin, skeleton, staged);
  for (Vec3& point : skin.positions) point = local_point(to_stage, point);
  return {std::move(skin.positions), by_joints.has_value(), fit.misfit};
}

}  // namespace ossa::tailoring

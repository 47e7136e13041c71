#include "ossa/gear/garment/placement.h"

#include <Eigen/Cholesky>

#include "ossa/base/parallel.h"

namespace ossa::tailoring {
namespace {

constexpr int search_surfels = 2500;
constexpr float reach_m = 0.14f;
constexpr float most_aspect = 2.6f;  ///< Between a garment's box and a region's, along any axis.
constexpr std::size_t kept_placements = 8;

enum Part : unsigned {
  hips = 1,
  belly = 2,
  chest = 4,
  head = 8,
  upper_arms = 16,
  forearms = 32,
  hands = 64,
  thighs = 128,
  shins = 256,
  feet = 512,
  trunk = hips | belly | chest,
  arms = upper_arms | forearms,
  legs = thighs | shins,
};

/// A part of the body that one kind of garment covers.
struct Region {
  std::string_view place;
  unsigned parts = 0;
  std::optional<Side> side;
};

constexpr std::array<Region, 30> regions{{
    {"body", trunk | arms | legs},
    {"body", trunk | upper_arms | legs},
    {"body", trunk | legs},
    {"body", trunk | arms | thighs},
    {"body", trunk | thighs},
    {"body", ~0U},
    {"chest", trunk | arms},
    {"chest", trunk | upper_arms},
    {"chest", trunk},
    {"chest", chest},
    {"chest", trunk | arms | head},
    {"legs", hips | legs},
    {"legs", hips | thighs},
    {"legs", hips},
    {"head", head},
    {"head", head | chest},
    {"feet", feet},
    {"feet", feet | shins},
    {"hands", hands},
    {"hands", hands | forearms},
    {"left_foot", feet, Side::left},
    {"left_foot", feet | shins, Side::left},
    {"right_foot", feet, Side::right},
    {"right_foot", feet | shins, Side::right},
    {"left_hand", hands, Side::left},
    {"left_hand", hands | forearms, Side::left},
    {"right_hand", hands, Side::right},
    {"right_hand", hands | forearms, Side::right},
    {"left_forearm", forearms, Side::left},
    {"right_forearm", forearms, Side::right},
}};

unsigned part_of(Role role, Vec3 point, const Skeleton& skeleton) {
  switch (on(Side::left, role)) {
    case Role::left_upper_arm:
      return upper_arms;
    case Role::left_lower_arm:
      return forearms;
    case Role::left_hand:
      return hands;
    case Role::left_upper_leg:
      return thighs;
    case Role::left_lower_leg:
      return shins;
    case Role::left_foot:
      return feet;
    case Role::head:
      return head;
    default:
      break;
  }
  // Rigs divide the trunk as they please, so it is divided here by height.
  const auto height_of = [&](Role it) {
    return std::ranges::find(skeleton.bones, it, &Bone::role)->pivot.y;
  };
  const float low = height_of(Role::left_upper_leg);
  const float share = (point.y - low) / (height_of(Role::left_upper_arm) - low);
  return share < 0.25f ? hips : share < 0.55f ? belly : chest;
}

/// The dummy in one pose.
struct Stand {
  DummyPose pose;
  std::vector<Surfel> surfels;
  SurfelTree skin;
};

Bounds bounds_of(const Region& region, const Dummy& dummy, const Stand& stand) {
  Bounds bounds;
  for (std::size_t i = 0; i < stand.surfels.size(); ++i) {
    const Role role = dummy.skeleton.bones[heaviest_joint(dummy.weights[i])].role;
    if (region.side && side_of(role) != region.side) continue;
    if ((part_of(role, dummy.surfels[i].position, dummy.skeleton) & region.parts) == 0) continue;
    bounds.add(stand.surfels[i].position);
  }
  return bounds;
}

struct Trial {
  Transform to_stage;
  const Region* region = nullptr;
  const Stand* stand = nullptr;
  float first_scale = 1;
  float doubt = 0;
  float score = 0;
};

/// The garment's box in each of the axes that it may have been modelled in; the usual come first.
std::vector<std::pair<Quat, Bounds>> orientations(const GarmentSamples& samples) {
  const Quat z_up = turn_about(axis_x, -pi / 2);
  const Quat about_face = turn_about(axis_y, pi);
  std::vector<std::pair<Quat, Bounds>> all;
  for (const Quat turn : {Quat(), about_face, z_up, about_face * z_up, turn_about(axis_y, pi / 2),
                          turn_about(axis_y, -pi / 2)}) {
    Bounds& bounds = all.emplace_back(turn, Bounds()).second;
    for (const Surfel& it : samples.surfels) bounds.add(turn * it.position);
  }
  return all;
}

/// Lays the garment's box on the region's, at each likely scale: by their middles, and by their
/// tops.
void add_trials(std::vector<Trial>& trials, Trial trial, const Bounds& garment,
                const Bounds& region, float height) {
  std::vector<float> scales{length(region.size()) / length(garment.size())};
  for (const float metres : usual_units)
    scales.insert(scales.end(), {metres, metres * 1.75f / height});
  std::vector<float> tried;
  for (const float scale : scales) {
    const Vec3 ratio = scale * garment.size() / region.size();
    if (any(greaterThan(ratio, Vec3(most_aspect))) || any(lessThan(ratio, Vec3(1 / most_aspect))) ||
        std::ranges::any_of(tried, [&](float it) { return std::abs(it / scale - 1) < 0.08f; })) {
      continue;
    }
    tried.push_back(trial.first_scale = scale);
    trial.to_stage.scale = Vec3(scale);
    trial.to_stage.translation = region.centre() - scale * garment.centre();
    trials.push_back(trial);
    if (std::abs(ratio.y - 1) < 0.15f) continue;
    trial.to_stage.translation.y = region.max.y - scale * garment.max.y;
    trials.push_back(trial);
  }
}

/// One round of iterative closest points, for shift and scale alone.
void improve(Trial& trial, const GarmentSamples& samples, int count, float tolerance) {
  const GarmentSamples moved = placed(samples, trial.to_stage, count);
  Vec3 centre(0);
  for (const Surfel& it : moved.surfels)
    centre += it.position / static_cast<float>(moved.surfels.size());
  Eigen::Matrix4f matrix = 0.002f * count * Eigen::Matrix4f::Identity();
  matrix(3, 3) *= moved.area;
  Eigen::Vector4f right = Eigen::Vector4f::Zero();
  for (const Surfel& sample : moved.surfels) {
    const auto match = trial.stand->skin.match(sample, reach_m);
    if (!match) continue;
    const Vec3 way = match->way;
    const Eigen::Vector4f row(way.x, way.y, way.z, dot(way, match->point - centre));
    const float pull = pull_of(*match, tolerance);
    matrix += pull * row * row.transpose();
    right += pull * (match->gap - resting_gap_m) * row;
  }
  // That is how the skin would have to move. The garment does the opposite.
  const Eigen::Vector4f step = matrix.llt().solve(right);
  const float scale = std::clamp(trial.to_stage.scale.x * std::exp(-step(3)),
                                 trial.first_scale / 1.3f, trial.first_scale * 1.3f);
  const float change = scale / trial.to_stage.scale.x;
  const Vec3 shift(step(0), step(1), step(2));
  trial.to_stage.translation = centre + change * (trial.to_stage.translation - centre - shift);
  trial.to_stage.scale = Vec3(scale);
}

/// Modellers mostly work upright, in a usual unit, on a figure that has the origin between its feet
/// or in its middle.
float doubt_of(const Trial& trial, float height) {
  const Transform& to_stage = trial.to_stage;
  float off_unit = infinity;
  for (const float metres : usual_units) {
    for (const float stature : {1.75f, height}) {
      off_unit =
          std::min(off_unit, std::abs(std::log(to_stage.scale.x * stature / 1.75f / metres)));
    }
  }
  const Vec3 origin = to_stage.translation;
  const float off_origin = std::max({std::abs(origin.x), std::abs(origin.z),
                                     std::min(std::abs(origin.y), std::abs(origin.y - 0.88f))});
  return (to_stage.rotation == Quat() ? 0 : 0.2f) + 0.4f * ease(0.1f, 0.25f, off_unit) +
         0.4f * ease(0.1f, 0.25f, off_origin) + (trial.region->side ? 0.2f : 0);
}

/// Improves every trial, and keeps the best.
void compete(std::vector<Trial>& trials, const GarmentSamples& samples, float height, int count,
             std::span<const float> tolerances, std::size_t kept) {
  parallel_for(trials.size(), [&](std::size_t i) {
    Trial& trial = trials[i];
    for (const float tolerance : tolerances) improve(trial, samples, count, tolerance);
    trial.doubt = doubt_of(trial, height);
    trial.score = trial.doubt + misfit(placed(samples, trial.to_stage, count), trial.stand->skin);
  });
  std::erase_if(trials, [](const Trial& it) { return !std::isfinite(it.score); });
  std::ranges::stable_sort(trials, {}, &Trial::score);
  trials.resize(std::min(kept, trials.size()));
}

std::vector<Trial> first_trials(const Dummy& dummy, std::span<const Stand> stands,
                                const GarmentSamples& samples, std::string_view place,
                                float height) {
  const auto turns = orientations(samples);
  std::vector<Trial> trials;
  for (const Region& region : regions) {
    if (!place.empty() && region.place != place) continue;
    std::vector<Bounds> seen;
    for (const Stand& stand : stands) {
      const Bounds bounds = bounds_of(region, dummy, stand);
      const bool repeats = std::ranges::any_of(seen, [&](const Bounds& it) {
        return distance(it.min, bounds.min) + distance(it.max, bounds.max) < 0.05f;
      });
      if (bounds.empty() || repeats) continue;
      seen.push_back(bounds);
      for (const auto& [turn, garment] : turns) {
        add_trials(trials, {{.rotation = turn}, &region, &stand}, garment, bounds, height);
      }
    }
  }
  return trials;
}

}  // namespace

std::vector<std::string> place_names() {
  std::vector<std::string> names;
  for (const Region& region : regions) {
    if (names.empty() || names.back() != region.place) names.emplace_back(region.place);
  }
  return names;
}

std::vector<Placement> likely_placements(const Dummy& dummy, const GarmentSamples& samples,
                                         std::string_view place, float height) {
  const Skeleton& skeleton = dummy.skeleton;
  std::vector<Stand> stands;
  for (const DummyPose& pose :
       {own_pose(skeleton), modelling_pose(skeleton, 0, 0, 0), modelling_pose(skeleton, 45, 0, 3),
        modelling_pose(skeleton, 48, 40, 7), modelling_pose(skeleton, 72, 10, 2)}) {
    const std::vector<Surfel> surfels = posed_surfels(dummy, pose, search_surfels);
    stands.push_back({pose, surfels, SurfelTree(surfels, dummy.area)});
  }
  std::vector<Trial> trials = first_trials(dummy, stands, samples, place, height);
  compete(trials, samples, height, 48, std::array{0.08f, 0.05f}, 200);
  compete(trials, samples, height, 128, std::array{0.05f, 0.04f, 0.03f, 0.02f, 0.02f}, 200);

  const Vec3 point = samples.surfels.front().position;
  std::vector<Placement> placements;
  for (auto trial = trials.begin(); trial != trials.end(); ++trial) {
    const bool repeats = std::any_of(trials.begin(), trial, [&](const Trial& it) {
      return it.stand == trial->stand && it.to_stage.rotation == trial->to_stage.rotation &&
             distance(transform_point(it.to_stage, point),
                      transform_point(trial->to_stage, point)) < 0.05f;
    });
    if (repeats || placements.size() == kept_placements) continue;
    placements.push_back({trial->to_stage, trial->stand->pose, trial->region->place, trial->doubt});
  }
  return placements;
}

}  // namespace ossa::tailoring

#include "ossa/body/anny/influences.h"

#include "ossa/base/text.h"

namespace ossa::anny {
namespace {

struct Joint {
  int parent = none;
  int twin = none;  ///< On the other side; itself in the middle.
  char side = ' ';
  Vec3 position;
  float turn_rad = 1;  ///< About how far it turns in everyday motion.
};

float usual_turn_rad(std::string_view name) {
  const auto is = [&](std::string_view glob) { return matches_glob(glob, name); };
  // The second halves of limbs, and the joints that no humanoid role poses.
  if (is("*02.?") || is("shoulder*") || is("pelvis*") || is("metacarpal*")) return 0.1f;
  return is("spine*") || is("neck*") || is("clavicle*") ? 0.3f : 1;
}

/// How far apart two bones carry a point, as each joint between them turns independently.
float drift(std::span<const Joint> joints, int a, int b, Vec3 point) {
  float squares = 0;
  while (a != b) {
    int& lower = a > b ? a : b;
    squares += square(joints[lower].turn_rad * distance(joints[lower].position, point));
    lower = joints[lower].parent;
  }
  return std::sqrt(squares);
}

/// A point on the midline treats both sides alike, and gives no side what was not that side's.
void merge_cheapest(Weights& weights, std::span<const Joint> joints, Vec3 point) {
  const bool on_midline = std::abs(point.x) < offset_step_m;
  float least = infinity;
  std::pair<int, int> best;
  for (const auto [from, weight] : weights) {
    for (const JointWeight& taker : weights) {
      const int to = taker.joint;
      const bool crosses = joints[to].twin != to && joints[to].side != joints[from].side;
      if (from == to || (on_midline && crosses)) continue;
      const float cost = weight * drift(joints, from, to, point);
      if (cost < least) best = {from, to};
      least = std::min(least, cost);
    }
  }
  hand_over(weights, best.first, best.second);
  if (on_midline) hand_over(weights, joints[best.first].twin, joints[best.second].twin);
}

Joint joint_of(const Model& model, const Bone& bone) {
  std::string twin = bone.name;
  const char side = twin.ends_with(".L") || twin.ends_with(".R") ? twin.back() : ' ';
  if (side != ' ') twin.back() = side == 'L' ? 'R' : 'L';
  return {bone.parent, bone_named(model, twin), side, mean_of(model.points, bone.head),
          usual_turn_rad(bone.name)};
}

}  // namespace

void hand_over(Weights& weights, int from, int to) {
  const float weight = weight_of(weights, from);
  if (weight == 0) return;
  std::erase(weights, JointWeight{from, weight});
  add_weight(weights, to, weight);
}

void limit_influences(Model& model) {
  std::vector<Joint> joints;
  joints.reserve(model.bones.size());
  for (const Bone& bone : model.bones) joints.push_back(joint_of(model, bone));
  for (std::size_t p = 0; p < model.points.size(); ++p) {
    Weights& weights = model.weights[p];
    while (weights.size() > usual_influences) merge_cheapest(weights, joints, model.points[p]);
    keep_heaviest(weights);
  }
}

}  // namespace ossa::anny

#include "ossa/rig/prediction/skeleton.h"

#include "ossa/base/unique_names.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/rig/weights/bind.h"

namespace ossa {
namespace {

/// Networks round joints to a grid of 256; this is a few of its steps, over the skeleton's size.
constexpr float rounding = 0.015f;

/// The straightest way on, if a child lies about there; otherwise to the middle of the children.
Vec3 bone_direction(const Prediction& prediction, int joint, std::span<const int> children,
                    Vec3 onward) {
  Vec3 middle(0);
  Vec3 straightest(0);
  for (const int child : children) {
    const Vec3 way = unit(prediction.joints[child] - prediction.joints[joint]);
    middle += way;
    if (dot(way, onward) > dot(straightest, onward)) straightest = way;
  }
  return dot(straightest, onward) > std::cos(radians(35)) ? straightest : unit(middle, onward);
}

}  // namespace

std::vector<NodeIndex> add_predicted_skeleton(Scene& scene, const Prediction& prediction) {
  const int count = std::ssize(prediction.joints);
  std::vector<std::vector<int>> children(count);
  std::vector<int> order;
  for (int joint = 0; joint < count; ++joint) {
    const int parent = prediction.parents[joint];
    (parent == none ? order : children[parent]).push_back(joint);
  }
  UniqueNames names;
  const NodeIndex holder = add_node(scene, {.name = names.claim("skeleton")});
  std::vector<NodeIndex> nodes(count);
  std::vector<Transform> world(count);
  for (std::size_t i = 0; i < order.size(); ++i) {
    const int joint = order[i];
    const int parent = prediction.parents[joint];
    order.insert(order.end(), children[joint].begin(), children[joint].end());

    const Transform above = parent == none ? Transform() : world[parent];
    const Vec3 place = prediction.joints[joint];
    const Vec3 parent_axis = above.rotation * axis_y;
    const Vec3 onward = parent == none ? axis_y : unit(place - above.translation, parent_axis);
    const Vec3 axis = bone_direction(prediction, joint, children[joint], onward);
    world[joint] = {place, normalize(turn_between(parent_axis, axis) * above.rotation)};

    const bool named = !prediction.names.empty() && !prediction.names[joint].empty();
    nodes[joint] = add_node(
        scene,
        {.name = names.claim(named ? prediction.names[joint] : fmt::format("joint_{}", joint)),
         .parent = parent == none ? holder : nodes[parent],
         .rest = {local_point(above, place), local_rotation(above, world[joint].rotation)},
         .kind = NodeKind::joint});
  }
  return nodes;
}

std::vector<NodeIndex> match_given_skeleton(const Scene& scene, const Prediction& prediction) {
  std::vector<NodeIndex> joints = joints_of(scene);
  if (joints.empty())
    fail("there is no skeleton to keep; leave out --keep-skeleton to take the predicted one");
  std::vector<NodeIndex> matched;
  for (const std::string& name : prediction.names) {
    const auto is_named = [&](NodeIndex joint) { return scene.nodes[joint].name == name; };
    if (std::ranges::count_if(joints, is_named) == 1)
      matched.push_back(*std::ranges::find_if(joints, is_named));
  }
  if (matched.size() == prediction.columns) return matched;

  const bool as_many = prediction.columns == joints.size();
  if (prediction.joints.empty()) {
    if (as_many) return joints;
    fail(
        "its weights have {} columns, and the skeleton has {} joints; add \"names\" or \"joints\" "
        "to say which they are",
        prediction.columns, joints.size());
  }
  const std::vector<Transform> world = world_transforms(scene, bind_pose(scene).local);
  Bounds bounds;
  for (const NodeIndex joint : joints) bounds.add(world[joint].translation);
  const auto away = [&](std::size_t column, NodeIndex joint) {
    return distance(prediction.joints[column], world[joint].translation);
  };
  bool in_order = as_many;
  matched.clear();
  for (std::size_t column = 0; column < prediction.columns; ++column) {
    matched.push_back(std::ranges::min(joints, {}, [&](NodeIndex it) { return away(column, it); }));
    in_order = in_order && away(column, joints[column]) <= rounding * length(bounds.size());
  }
  return in_order ? joints : matched;
}

}  // namespace ossa

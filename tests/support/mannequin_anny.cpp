#include "support/mannequin_anny.h"

#include <fmt/format.h>

#include "ossa/body/mannequin.h"
#include "ossa/corpus/people/template.h"
#include "ossa/gear/wearer.h"
#include "ossa/humanoid/find.h"
#include "ossa/media/codec.h"

namespace ossa {
namespace {

using namespace corpus;

std::string anny_name(Role role) {
  constexpr std::array names{"root",  "spine05",    "spine03",    "spine01",    "neck01",
                             "head",  "",           "clavicle",   "upperarm01", "lowerarm01",
                             "wrist", "upperleg01", "lowerleg01", "foot",       "toe3-1"};
  const int left = static_cast<int>(on(Side::left, role));
  const int knuckle = left - static_cast<int>(Role::left_thumb_metacarpal);
  const std::string name =
      knuckle < 0 ? names[left] : fmt::format("finger{}-{}", knuckle / 3 + 1, knuckle % 3 + 1);
  return !side_of(role) ? name : name + (side_of(role) == Side::left ? ".L" : ".R");
}

VertexIndex add_point(anny::Model& model, Vec3 position, int bone) {
  model.points.push_back(position);
  model.weights.push_back({{bone, 1}});
  return model.points.size() - 1;
}

/// Its triangles are the halves of quads.
void add_skin(anny::Model& model, const Scene& scene, std::span<const int> joints) {
  const std::array nodes{static_cast<NodeIndex>(scene.nodes.size() - 1)};
  const std::vector<Triangle> halves = triangles_of(scene, nodes);
  const WeldedMesh skin = weld(points_at_rest(scene, nodes), halves, 1e-6f);
  model.points = skin.positions;
  model.skin_points = model.points.size();
  for (const Weights& weights : at_welded(skin, weights_of(scene, nodes))) {
    Weights& own = model.weights.emplace_back();
    for (const auto [node, weight] : weights) add_weight(own, joints[node], weight);
    keep_heaviest(own);
  }
  anny::Group& group = model.groups.emplace_back(anny::Group{std::string(anny::body_group)});
  for (std::size_t t = 0; t < halves.size(); t += 2) {
    const auto [a, b, c] = halves[t];
    group.quads.push_back(
        {{skin.welded[a], skin.welded[b], skin.welded[c], skin.welded[halves[t + 1][2]]}});
  }
}

/// Adds a target that moves each point by a multiple of its coordinates.
void add_stretch(anny::Model& model, std::string_view extreme, Vec3 by) {
  model.trait_targets.push_back(
      {anny::extreme_named(extreme), static_cast<anny::TargetIndex>(model.targets.size())});
  anny::Target& target = model.targets.emplace_back();
  for (std::size_t p = 0; p < model.points.size(); ++p) {
    if (p % anny::block_points == 0) {
      target.push_back({static_cast<std::uint32_t>(target.size()),
                        static_cast<std::uint32_t>(model.blocks.size())});
      model.blocks.emplace_back();
    }
    const Vec3 steps = round(by * model.points[p] / anny::offset_step_m);
    for (int axis = 0; axis < 3; ++axis)
      model.blocks.back()[3 * (p % anny::block_points) + axis] = steps[axis];
  }
}

}  // namespace

anny::Model mannequin_anny() {
  const Scene scene = make_mannequin();
  const RoleMap roles = find_humanoid(scene).humanoid->roles;
  const std::vector<Transform> world = world_transforms(scene, rest_pose(scene).local);
  anny::Model model{
      .uvs = {Vec2(0)},
      .skin_png = encode_image(Bitmap({2, 2}, {200, 160, 130, 255}), ImageFormat::png)};
  add_skin(model, scene, joints_of_nodes(scene, roles));

  for (int j = 0; j < joint_count; ++j) {
    const VertexIndex at = add_point(model, world[roles[joint_roles[j]]].translation, j);
    model.bones.push_back({anny_name(joint_roles[j]), joint_parents[j], {at}, {at}});
  }
  // `ossa body` measures girths between these.
  for (const auto& [name, like] :
       {std::pair("spine02", Role::chest), {"upperleg02.L", Role::left_lower_leg}}) {
    const std::vector<VertexIndex> at = model.bones[joint_of(like)].head;
    model.bones.push_back({name, 0, at, at});
  }
  const int head = joint_of(Role::head);
  const auto add_helper = [&](std::string_view name, Vec3 from_head) {
    anny::Quad quad;
    const Vec3 at = world[roles[Role::head]].translation + from_head;
    for (int c = 0; c < 4; ++c)
      quad.points[c] = add_point(model, at + 0.005f * Vec3(c == 1 || c == 2, c / 2, 0), head);
    model.groups.push_back({std::string(name), {quad}});
  };
  add_helper(anny::tongue_group, {0, 0, 0.03f});
  add_helper(anny::eye_groups[0], {0.03f, 0.06f, 0.08f});
  add_helper(anny::eye_groups[1], {-0.03f, 0.06f, 0.08f});

  add_stretch(model, "minheight", Vec3(-0.3f));
  add_stretch(model, "maxheight", Vec3(0.3f));
  add_stretch(model, "maxweight", {0, 0, 0.2f});
  return model;
}

}  // namespace ossa

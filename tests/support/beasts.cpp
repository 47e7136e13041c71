#include "support/beasts.h"

#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/runtime/ik.h"

namespace ossa {
namespace {

class BeastBuilder {
 public:
  explicit BeastBuilder(std::string prefix) : prefix_(std::move(prefix)) {}

  /// A joint at `from`, with a box of that half-width to `to`.
  NodeIndex bone(const std::string& name, NodeIndex parent, Vec3 from, Vec3 to, float radius) {
    const Vec3 offset = parent == none ? from : from - places_[parent];
    const NodeIndex joint = add_node(scene_, {prefix_ + name, parent, {offset}, NodeKind::joint});
    places_.push_back(from);
    skin_.joints.push_back(joint);
    skin_.inverse_binds.push_back(to_matrix({-from}));
    if (radius == 0) return joint;
    const Vec3 across = axis_x * radius;
    const Vec3 over = unit(cross(to - from, axis_x)) * radius;
    const VertexIndex first = positions_.size();
    for (int corner = 0; corner < 8; ++corner) {
      positions_.push_back((corner & 4 ? to : from) + (corner & 1 ? across : -across) +
                           (corner & 2 ? over : -over));
      influences_.push_back({static_cast<std::uint32_t>(joint), 1});
      firsts_.push_back(influences_.size());
    }
    for (const int corner :
         {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5}) {
      corners_.push_back(first + corner);
    }
    return joint;
  }

  Scene finish() && {
    scene_.skins = {skin_};
    scene_.meshes = {
        {.surfaces = {{.corners = corners_,
                       .face_sizes = std::vector<std::uint32_t>(corners_.size() / 4, 4),
                       .positions = positions_,
                       .influences = {firsts_, influences_}}}}};
    add_node(scene_, {.name = "hide", .mesh = 0, .skin = 0});
    return std::move(scene_);
  }

 private:
  std::string prefix_;
  Scene scene_;
  Skin skin_;
  std::vector<Vec3> places_, positions_;
  std::vector<VertexIndex> corners_;
  std::vector<std::uint32_t> firsts_{0};
  std::vector<Influence> influences_;
};

}  // namespace

Scene beast(const BeastBuild& build) {
  BeastBuilder builder(build.prefix);
  const float height = 0.6f * build.legs;
  const float half = 0.4f * build.trunk;
  const float girth = 0.13f * build.girth;
  const auto back = [&](float z, float rise = 0) { return Vec3(0, height + rise, z); };
  const NodeIndex root = builder.bone("root", none, Vec3(0), Vec3(0), 0);
  const NodeIndex hips = builder.bone("hips", root, back(-half), back(0), girth);
  const NodeIndex spine = builder.bone("spine", hips, back(0), back(half), girth);
  const NodeIndex chest = builder.bone("chest", spine, back(half), back(half + 0.2f, 0.25f), 0.08f);
  builder.bone("head", chest, back(half + 0.2f, 0.25f), back(half + 0.5f, 0.25f), 0.11f);
  const float step = 0.7f / build.tail_joints;
  for (int i = 0, parent = hips; i < build.tail_joints; ++i) {
    parent = builder.bone("tail" + std::to_string(i), parent, back(-half - 0.02f - i * step),
                          back(-half - 0.02f - (i + 1) * step), 0.035f);
  }
  for (int pair = 0; pair < build.leg_pairs; ++pair) {
    const float z = 0.9f * half * (1 - 2.0f * pair / (build.leg_pairs - 1));
    for (const Side side : both_sides) {
      const std::string end = std::to_string(pair) + (side == Side::left ? ".L" : ".R");
      const Vec3 top(sign_of(side) * 0.8f * girth, height, z);
      const Vec3 knee(top.x, height / 2, z + 0.15f * height);
      const Vec3 ankle(top.x, 0.04f, z);
      NodeIndex joint = builder.bone("upper" + end, z > 0 ? spine : hips, top, knee, 0.04f);
      joint = builder.bone("lower" + end, joint, knee, ankle, 0.03f);
      builder.bone("paw" + end, joint, ankle, ankle + 0.12f * axis_z, 0.04f);
    }
  }
  return std::move(builder).finish();
}

Scene bare_beast(const BeastBuild& build) {
  Scene scene{.nodes = {{.name = "hide", .mesh = 0}}, .meshes = beast(build).meshes};
  scene.meshes[0].surfaces[0].influences = {};
  return scene;
}

void add_crouch(Scene& animal) {
  std::vector<float> times;
  std::vector<Vec3> shifts;
  for (int f = 0; f <= 30; ++f) {
    times.push_back(f / 30.0f);
    shifts.push_back(Vec3(0, -0.15f, 0.2f) * square(std::sin(pi * times.back())));
  }
  Clip& clip = animal.clips.emplace_back(Clip{.name = "crouch"});
  const std::vector<Transform> world = world_transforms(animal, rest_pose(animal).local);
  for (NodeIndex n = 0; n < std::ssize(world); ++n) {
    if (!animal.nodes[n].name.starts_with("upper")) continue;
    const Vec3 ankle = world[n + 2].translation;
    std::array<std::vector<Quat>, 3> turns;
    for (const Vec3 shift : shifts) {
      const auto [upper, lower] =
          reach({world[n].translation, world[n + 1].translation, ankle}, axis_x, ankle - shift);
      turns[0].push_back(upper);
      turns[1].push_back(conjugate(upper) * lower);
      turns[2].push_back(conjugate(lower));
    }
    for (int i = 0; i < 3; ++i) {
      clip.channels.push_back({n + i, Property::rotation, rotation_curve(times, turns[i])});
    }
  }
  const NodeIndex hips = find_node(animal, "hips");
  for (Vec3& shift : shifts) shift += animal.nodes[hips].rest.translation;
  clip.channels.push_back({hips, Property::translation, vector_curve(times, shifts)});
}

}  // namespace ossa

#include "ossa/body/anny/character.h"

#include <fmt/format.h>

#include "ossa/geometry/morph_target.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"

namespace ossa::anny {
namespace {

/// Y along the bone, rolled as in Blender, whose Z is up. A bone of no length has the world's.
Quat bone_axes(Vec3 along, float roll_rad) {
  if (along == Vec3(0)) return {};
  const Quat from_blender = turn_about(axis_x, -pi / 2);
  return turn_between(from_blender * axis_y, along) * from_blender * turn_about(axis_y, roll_rad);
}

void add_skeleton(Scene& scene, const Model& model, const Identity& identity) {
  std::vector<Transform> world;
  Skin& skin = scene.skins.emplace_back(Skin{"body"});
  for (const Bone& bone : model.bones) {
    const Vec3 head = identity.joints[world.size()];
    const Transform placed{head,
                           bone_axes(mean_of(identity.points, bone.tail) - head, bone.roll_rad)};
    const Transform parent = bone.parent == none ? Transform() : world[bone.parent];
    const Transform rest{local_point(parent, head),
                         normalize(local_rotation(parent, placed.rotation))};
    skin.joints.push_back(add_node(scene, {bone.name, bone.parent, rest, NodeKind::joint}));
    world.push_back(parent * rest);
    skin.inverse_binds.push_back(
        to_matrix({local_point(world.back(), {}), conjugate(world.back().rotation)}));
  }
}

/// Stated, so that no extreme shape can mislead the search. The rig has no jaw.
RoleMap roles_of(const Scene& scene) {
  using enum Role;
  constexpr std::pair<Role, std::string_view> middle[] = {
      {hips, "root"},           {spine, "spine05"}, {chest, "spine03"},
      {upper_chest, "spine01"}, {neck, "neck01"},   {head, "head"}};
  constexpr std::pair<Role, std::string_view> paired[] = {
      {left_shoulder, "clavicle"}, {left_upper_arm, "upperarm01"}, {left_lower_arm, "lowerarm01"},
      {left_hand, "wrist"},        {left_upper_leg, "upperleg01"}, {left_lower_leg, "lowerleg01"},
      {left_foot, "foot"},         {left_toes, "toe3-1"},          {left_eye, "eye"}};
  RoleMap roles;
  for (const auto& [role, name] : middle) roles[role] = find_node(scene, name);
  for (const Side side : both_sides) {
    const auto find = [&](std::string_view name) {
      return find_node(scene, fmt::format("{}.{}", name, side == Side::left ? 'L' : 'R'));
    };
    for (const auto& [role, name] : paired) roles[on(side, role)] = find(name);
    for (const Finger finger : all_fingers) {
      for (int bone = 0; bone < 3; ++bone) {
        roles[finger_role(side, finger, bone)] =
            find(fmt::format("finger{}-{}", static_cast<int>(finger) + 1, bone + 1));
      }
    }
  }
  return roles;
}

std::vector<Vec3> point_normals(std::span<const Quad> quads, std::span<const Vec3> points) {
  std::vector<Vec3> normals(points.size());
  for (const auto& [p, uvs] : quads) {
    const Vec3 facing = cross(points[p[2]] - points[p[0]], points[p[3]] - points[p[1]]);
    for (const VertexIndex point : p) normals[point] += facing;
  }
  for (Vec3& normal : normals) normal = unit(normal, axis_y);
  return normals;
}

/// Vertices are in the order of their points. A point on a UV seam has one on each side.
Surface make_surface(const Model& model, const Identity& identity,
                     std::span<const std::string_view> groups, MaterialIndex material) {
  std::vector<Quad> quads;
  for (const std::string_view group : groups) {
    std::ranges::copy(quads_of(model, group), std::back_inserter(quads));
  }
  std::vector<std::pair<VertexIndex, std::uint32_t>> uses;
  for (const Quad& quad : quads) {
    for (int c = 0; c < 4; ++c) uses.emplace_back(quad.points[c], quad.uvs[c]);
  }
  auto vertices = uses;
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  std::vector<VertexIndex> corners(uses.size());
  std::ranges::transform(uses, corners.begin(), [&](const auto& use) {
    return std::ranges::lower_bound(vertices, use) - vertices.begin();
  });

  const std::vector<Vec3> normal_at = point_normals(quads, identity.points);
  std::vector<Vec3> positions, normals;
  std::vector<Vec2> uvs;
  std::vector<std::uint32_t> sources, first{0};
  std::vector<Influence> influences;
  for (const auto& [point, uv] : vertices) {
    positions.push_back(identity.points[point]);
    normals.push_back(normal_at[point]);
    uvs.push_back(model.uvs[uv]);
    sources.push_back(point);
    for (const auto [bone, weight] : model.weights[point]) {
      influences.push_back({static_cast<std::uint32_t>(bone), weight});
    }
    first.push_back(influences.size());
  }
  return {.corners = std::move(corners),
          .face_sizes = std::vector<std::uint32_t>(quads.size(), 4),
          .material = material,
          .positions = std::move(positions),
          .normals = std::move(normals),
          .uvs = {std::move(uvs)},
          .custom = {{std::string(base_vertex_attribute), 1,
                      std::vector<float>(sources.begin(), sources.end())}},
          .source_vertices = std::move(sources),
          .influences = {std::move(first), std::move(influences)}};
}

void cut_quads(Surface& surface, const Model& model) {
  std::vector<VertexIndex> corners;
  for (std::size_t first = 0; first < surface.corners.size(); first += 4) {
    const auto point = [&](int c) { return surface.source_vertices[surface.corners[first + c]]; };
    for (const Triangle& half : halves_of(model, {point(0), point(1), point(2), point(3)})) {
      for (const VertexIndex c : half) corners.push_back(surface.corners[first + c]);
    }
  }
  surface.corners = std::move(corners);
  surface.face_sizes = {};
}

Material textured(std::string name, float roughness) {
  return {.name = std::move(name), .metallic = 0, .roughness = roughness, .base_color_map = {0}};
}

std::vector<JointOffset> joint_offsets(const Scene& scene, const Scene& other) {
  const std::vector<Mat4> from = world_matrices(scene, bind_pose(scene).local);
  const std::vector<Mat4> to = world_matrices(other, bind_pose(other).local);
  std::vector<Vec3> moves(scene.nodes.size());
  std::vector<JointOffset> offsets;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const NodeIndex parent = scene.nodes[n].parent;
    const NodeIndex twin = find_node(other, scene.nodes[n].name);
    const Vec3 carried = parent == none ? Vec3(0) : moves[parent];
    moves[n] = twin == none ? carried : Vec3(to[twin][3] - from[n][3]);
    if (moves[n] == carried) continue;
    const Mat3 to_parent = parent == none ? Mat3(1) : inverse(Mat3(from[parent]));
    offsets.push_back({n, to_parent * (moves[n] - carried)});
  }
  return offsets;
}

}  // namespace

Scene make_character(const Model& model, const Identity& identity, Faces faces) {
  Scene scene;
  add_skeleton(scene, model, identity);
  scene.declared_roles = roles_of(scene);
  const std::vector<char> png(model.skin_png.begin(), model.skin_png.end());
  scene.images = {{"skin", "image/png", png}};
  scene.textures = {{"skin", 0}};
  scene.materials = {textured("skin", 0.65f), textured("eyes", 0.15f)};
  scene.meshes = {{"body",
                   {make_surface(model, identity, std::array{body_group, tongue_group}, 0),
                    make_surface(model, identity, eye_groups, 1)}}};
  if (faces == Faces::triangles) {
    for (Surface& surface : scene.meshes.front().surfaces) cut_quads(surface, model);
  }
  add_node(scene, {.name = "body", .mesh = 0, .skin = 0});
  return scene;
}

void add_face_shapes(Scene& scene, const Model& model) {
  MorphAdder morphs(scene);
  for (const FaceShape& shape : model.face_shapes) {
    const std::vector<Vec3> moves = offsets_of(model, shape.target);
    std::vector<Vec3> offsets;
    for (const Surface& surface : scene.meshes.front().surfaces) {
      for (const VertexIndex point : surface.source_vertices) offsets.push_back(moves[point]);
    }
    morphs.add({shape.name, MorphKind::expression}, offsets);
  }
}

void add_shape_morph(Scene& scene, std::string name, const Scene& other) {
  const std::vector<Surface>& from = scene.meshes.front().surfaces;
  const std::vector<Surface>& to = other.meshes.front().surfaces;
  std::vector<Vec3> offsets;
  for (std::size_t s = 0; s < from.size(); ++s) {
    std::ranges::transform(to[s].positions, from[s].positions, std::back_inserter(offsets),
                           std::minus());
  }
  add_morph(scene, {std::move(name), MorphKind::shape, 0, joint_offsets(scene, other)}, offsets);
}

std::vector<VertexIndex> base_vertices(const Surface& surface) {
  const auto found =
      std::ranges::find(surface.custom, base_vertex_attribute, &CustomAttribute::name);
  if (found == surface.custom.end() || found->width != 1) return {};
  // A float holds every whole number below this.
  const auto is_index = [](float value) { return value >= 0 && value < 1 << 24; };
  if (!std::ranges::all_of(found->values, is_index)) return {};
  return {found->values.begin(), found->values.end()};
}

}  // namespace ossa::anny

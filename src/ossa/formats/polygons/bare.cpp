#include "ossa/formats/polygons/bare.h"

#include <numeric>
#include <set>

#include "ossa/base/parse.h"
#include "ossa/base/text.h"
#include "ossa/formats/polygons/polygon_mesh.h"
#include "ossa/model/edit.h"
#include "ossa/model/pose.h"
#include "ossa/model/validate.h"
#include "ossa/runtime/skin.h"

namespace ossa {
namespace {

/// From the file's axes to ours.
Mat3 turn_for(const ReadOptions& options) {
  const Vec3 up = options.up.value_or(axis_y);
  // Tools with Z up show a figure's front along -Y.
  const Vec3 facing = options.facing.value_or(up.z != 0 ? -up.z * axis_y : axis_z);
  if (dot(up, facing) != 0) {
    fail("it cannot face along {} with {} up; change --facing or --up", axis_name(facing),
         axis_name(up));
  }
  return transpose(Mat3(cross(up, facing), up, facing));
}

void transform_all(Shared<Vec3>& vectors, const Mat3& matrix) {
  if (matrix == Mat3(1)) return;
  std::vector<Vec3> moved = vectors.copy();
  for (Vec3& v : moved) v = matrix * v;
  vectors = std::move(moved);
}

/// A mirror turns faces inside out. A skin is judged by the first joint that it uses.
bool is_mirrored(const Scene& scene, NodeIndex node, const Surface& surface,
                 std::span<const Mat4> world) {
  if (scene.nodes[node].skin == none || surface.influences.items.empty()) {
    return determinant(Mat3(world[node])) < 0;
  }
  const Skin& skin = scene.skins[scene.nodes[node].skin];
  const std::uint32_t joint = surface.influences.items.front().joint;
  return determinant(Mat3(world[skin.joints[joint]] * skin.inverse_binds[joint])) < 0;
}

void warn_of_losses(const Scene& scene, const BareFormat& format, Warnings& warnings) {
  std::set<std::string> lost;
  const auto lose = [&](bool present, const char* what) {
    if (present) lost.emplace(what);
  };
  for (const Node& node : scene.nodes) lose(node.kind == NodeKind::joint, "joints");
  lose(!scene.skins.empty(), "skin weights");
  lose(!scene.morphs.empty(), "morphs");
  lose(!format.materials && !scene.materials.empty(), "materials");
  for (const Mesh& mesh : scene.meshes) {
    for (const Surface& it : mesh.surfaces) {
      lose(!it.tangents.empty(), "tangents");
      lose(!format.custom_attributes && !it.custom.empty(), "custom attributes");
      lose(!format.lines_and_points && it.topology != Topology::polygons, "lines and points");
      if (format.attributes) {
        lose(it.uvs.size() > 1, "further UV sets");
        lose(it.colors.size() > 1, "further colour sets");
      } else {
        lose(!it.normals.empty(), "smooth normals");
        lose(!it.uvs.empty(), "UVs");
        lose(!it.colors.empty(), "colours");
      }
    }
  }
  if (!lost.empty()) {
    warn(warnings, "{} cannot hold these, which are left out: {}", format.name,
         join(std::vector(lost.begin(), lost.end())));
  }
  if (!scene.clips.empty()) {
    warn(warnings,
         "{} holds no motion, so the rest pose is written; choose a frame with "
         "`convert --clip NAME --time SECONDS`",
         format.name);
  }
}

}  // namespace

void add_bare_mesh(Scene& scene, std::string name, std::vector<Surface> surfaces,
                   NodeIndex parent) {
  if (scene.nodes.size() >= max_nodes) fail("has more than the limit of {} parts", max_nodes);
  add_node(scene, {.name = name, .parent = parent, .mesh = static_cast<int>(scene.meshes.size())});
  scene.meshes.push_back({std::move(name), std::move(surfaces)});
}

Surface as_point_cloud(Surface surface) {
  std::vector<VertexIndex> all(surface.positions.size());
  std::iota(all.begin(), all.end(), 0);
  surface.topology = Topology::points;
  surface.corners = std::move(all);
  return surface;
}

void convert_bare_space(Scene& scene, const ReadOptions& options, Warnings& warnings) {
  constexpr float largest_likely_m = 10;  // Of a character, a creature or a prop.
  const Mat3 turn = turn_for(options);
  const float metres = options.metres_per_unit.value_or(1);
  Bounds bounds;
  for (Mesh& mesh : scene.meshes) {
    for (Surface& surface : mesh.surfaces) {
      transform_all(surface.positions, turn * metres);
      transform_all(surface.normals, turn);
      for (const Vec3 position : surface.positions) bounds.add(position);
    }
  }
  const float size = std::max({bounds.size().x, bounds.size().y, bounds.size().z});
  if (!options.metres_per_unit && size > largest_likely_m) {
    warn(warnings, "is {:.4g} units across, which are taken for metres; if not, give --units",
         size);
  }
  scene.origin.facts = {{"units", fmt::format("{} m", metres)},
                        {"up", axis_name(axis_y * turn)},
                        {"facing", axis_name(axis_z * turn)}};
}

std::vector<Mesh> posed_meshes(const Scene& scene, const BareFormat& format, Warnings& warnings) {
  const std::vector<Mat4> world = world_matrices(scene, rest_pose(scene).local);
  Skinner skinner(scene);
  std::vector<Vec3> positions(skinner.vertex_count());
  std::vector<Vec3> normals(skinner.vertex_count());
  skinner.deform(world, morph_weights_at(scene, nullptr, 0), positions, normals);

  std::vector<Mesh> meshes;
  NodeIndex last = none;
  for (const SkinnedSurface& place : skinner.surfaces()) {
    const Node& node = scene.nodes[place.node];
    const Mesh& mesh = scene.meshes[node.mesh];
    Surface surface = mesh.surfaces[place.surface];
    if (surface.corners.empty()) continue;
    if (surface.topology != Topology::polygons && !format.lines_and_points) continue;
    const auto own = [&](const std::vector<Vec3>& all) {
      return std::vector(&all[place.first_vertex], &all[place.first_vertex] + place.vertex_count);
    };
    surface.positions = own(positions);
    if (!surface.normals.empty()) surface.normals = own(normals);
    std::erase_if(surface.uvs, [](const auto& set) { return set.empty(); });
    std::erase_if(surface.colors, [](const auto& set) { return set.empty(); });
    if (is_mirrored(scene, place.node, surface, world)) reverse_faces(surface);
    if (std::exchange(last, place.node) != place.node) {
      meshes.push_back({node.name.empty() ? mesh.name : node.name});
    }
    meshes.back().surfaces.push_back(std::move(surface));
  }
  if (meshes.empty()) {
    fail("{} holds only meshes, and there is none; write motion as .glb or .bvh", format.name);
  }
  warn_of_losses(scene, format, warnings);
  return meshes;
}

std::string name_on_one_line(std::string name) {
  std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == '\\'; }, '_');
  return name;
}

}  // namespace ossa

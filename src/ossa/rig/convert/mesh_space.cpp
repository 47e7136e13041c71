#include "ossa/rig/convert/mesh_space.h"

#include <glm/gtc/matrix_inverse.hpp>

#include "ossa/model/pose.h"

namespace ossa {
namespace {

template <class T, class Map>
void map_all(Shared<T>& values, const Map& map) {
  if (values.empty()) return;
  std::vector<T> mapped = values.copy();
  for (T& value : mapped) value = map(value);
  values = std::move(mapped);
}

void reverse_faces(Surface& surface) {
  if (surface.topology != Topology::polygons) return;
  std::vector<VertexIndex> corners = surface.corners.copy();
  std::size_t face = 0;
  for (auto first = corners.begin(); first != corners.end(); ++face) {
    const auto end = first + (surface.face_sizes.empty() ? 3 : surface.face_sizes[face]);
    std::reverse(first + 1, end);
    first = end;
  }
  surface.corners = std::move(corners);
}

void transform_surface(Surface& surface, const Mat4& matrix) {
  const Mat3 linear(matrix);
  const float volume = determinant(linear);
  const Mat3 along = linear / std::cbrt(std::abs(volume));
  const Mat3 across = transpose(inverse(along));
  map_all(surface.positions, [&](Vec3 p) { return transform_point(matrix, p); });
  map_all(surface.normals, [&](Vec3 n) { return unit(across * n); });
  map_all(surface.tangents,
          [&](Vec4 t) { return Vec4(unit(along * Vec3(t)), volume < 0 ? -t.w : t.w); });
  for (MorphDeltas& deltas : surface.deltas) {
    map_all(deltas.positions, [&](Vec3 d) { return linear * d; });
    map_all(deltas.normals, [&](Vec3 d) { return across * d; });
    map_all(deltas.tangents, [&](Vec3 d) { return along * d; });
  }
  if (volume < 0) reverse_faces(surface);
}

/// For each of a skin's joints, whether it moves any vertex.
std::vector<bool> used_slots(const Scene& scene, SkinIndex skin) {
  std::vector<bool> used(scene.skins[skin].joints.size());
  for (const Node& node : scene.nodes) {
    if (node.skin != skin || node.mesh == none) continue;
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      for (const Influence& influence : surface.influences.items) used[influence.joint] = true;
    }
  }
  return used;
}

}  // namespace

bool is_nearly_identity(const Mat4& matrix) {
  constexpr float rounding = 2e-5f;
  const Mat4 error = matrix - Mat4(1);
  return length(error[0]) + length(error[1]) + length(error[2]) + length(error[3]) < rounding;
}

bool shows_rigid_mesh(const Scene& scene, NodeIndex node) {
  const Node& it = scene.nodes[node];
  if (it.mesh == none) return false;
  return it.skin == none ||
         std::ranges::all_of(scene.meshes[it.mesh].surfaces,
                             [](const Surface& surface) { return surface.influences.empty(); });
}

void transform_meshes(Scene& scene, std::span<const Mat4> by_node) {
  const std::vector<Mesh> originals = scene.meshes;
  using Version = std::pair<Mat4, MeshIndex>;
  std::vector<std::vector<Version>> versions(originals.size());
  for (std::size_t n = 0; n < by_node.size(); ++n) {
    MeshIndex& index = scene.nodes[n].mesh;
    if (index == none) continue;
    std::vector<Version>& made = versions[index];
    if (const auto same = std::ranges::find(made, by_node[n], &Version::first);
        same != made.end()) {
      index = same->second;
      continue;
    }
    if (!made.empty()) {
      scene.meshes.push_back(originals[index]);
      index = std::ssize(scene.meshes) - 1;
    }
    made.emplace_back(by_node[n], index);
    if (by_node[n] == Mat4(1)) continue;
    for (Surface& surface : scene.meshes[index].surfaces) transform_surface(surface, by_node[n]);
  }
}

void transform_skinned_meshes(Scene& scene, std::span<const Mat4> by_skin) {
  std::vector<Mat4> by_node(scene.nodes.size());
  for (NodeIndex n = 0; n < std::ssize(by_node); ++n) {
    const SkinIndex skin = scene.nodes[n].skin;
    if (skin != none && !shows_rigid_mesh(scene, n)) by_node[n] = by_skin[skin];
  }
  transform_meshes(scene, by_node);
  for (std::size_t s = 0; s < by_skin.size(); ++s) {
    const Mat4 undo = glm::affineInverse(by_skin[s]);
    for (Mat4& inverse_bind : scene.skins[s].inverse_binds) inverse_bind = inverse_bind * undo;
  }
}

void bake_bind_space(Scene& scene) {
  const std::vector<Mat4> world = world_matrices(scene, bind_pose(scene).local);
  std::vector<Mat4> to_world(scene.skins.size());
  for (SkinIndex s = 0; s < std::ssize(scene.skins); ++s) {
    Skin& skin = scene.skins[s];
    const std::vector<bool> used = used_slots(scene, s);
    const std::size_t first = std::ranges::find(used, true) - used.begin();
    if (first == used.size()) continue;
    const Mat4 placement = world[skin.joints[first]] * skin.inverse_binds[first];
    if (!std::isnormal(determinant(Mat3(placement)))) continue;
    if (!is_nearly_identity(placement)) to_world[s] = placement;
    for (std::size_t j = 0; j < used.size(); ++j) {
      const Mat4 bound = glm::affineInverse(world[skin.joints[j]]) * to_world[s];
      const bool is_blank = !used[j] && skin.inverse_binds[j] == Mat4(1);
      if (is_blank && is_finite(Vec3(bound[3]))) skin.inverse_binds[j] = bound;
    }
  }
  transform_skinned_meshes(scene, to_world);
}

}  // namespace ossa

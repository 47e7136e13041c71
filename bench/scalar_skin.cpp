#include "scalar_skin.h"

#include <glm/gtc/type_ptr.hpp>

#include "ossa/base/error.h"

namespace ossa {

ScalarSkin::ScalarSkin(const Scene& scene) {
  if (scene.skins.size() != 1) fail("the scalar loop needs a character with one skin");
  skin_ = scene.skins[0];
  palette_.resize(skin_.joints.size());
  duals_.resize(skin_.joints.size());
  for (const Node& node : scene.nodes) {
    if (node.mesh == none) continue;
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      if (surface.influences.empty() || surface.normals.empty()) {
        fail("the scalar loop needs weights and normals on every mesh");
      }
      for (std::size_t v = 0; v < surface.positions.size(); ++v) {
        Vertex& vertex = vertices_.emplace_back(Vertex{surface.positions[v], surface.normals[v]});
        const std::span given = surface.influences.of(v);
        std::vector<Influence> influences(given.begin(), given.end());
        std::ranges::stable_sort(influences, std::greater(), &Influence::weight);
        for (std::size_t i = 0; i < std::min(influences.size(), vertex.joints.size()); ++i) {
          vertex.joints[i] = influences[i].joint;
          vertex.weights[i] = influences[i].weight;
        }
      }
    }
  }
}

void ScalarSkin::fill_palette(std::span<const Mat4> world) {
  for (std::size_t j = 0; j < palette_.size(); ++j) {
    palette_[j] = world[skin_.joints[j]] * skin_.inverse_binds[j];
  }
}

void ScalarSkin::deform(std::span<const Mat4> world, std::span<Vec3> out_positions,
                        std::span<Vec3> out_normals) {
  fill_palette(world);
  for (std::size_t v = 0; v < vertices_.size(); ++v) {
    const auto& [position, normal, joints, weights] = vertices_[v];
    const Mat4 &a = palette_[joints[0]], &b = palette_[joints[1]];
    const Mat4 &c = palette_[joints[2]], &d = palette_[joints[3]];
    const auto column = [&](int i) {
      return Vec3(a[i]) * weights[0] + Vec3(b[i]) * weights[1] + Vec3(c[i]) * weights[2] +
             Vec3(d[i]) * weights[3];
    };
    const Vec3 x = column(0), y = column(1), z = column(2), origin = column(3);
    out_positions[v] = x * position.x + y * position.y + z * position.z + origin;
    out_normals[v] = normalize(x * normal.x + y * normal.y + z * normal.z);
  }
}

void ScalarSkin::deform_tuned(std::span<const Mat4> world, std::span<Vec3> out_positions,
                              std::span<Vec3> out_normals) {
  fill_palette(world);
  for (std::size_t v = 0; v < vertices_.size(); ++v) {
    const auto& [position, normal, joints, weights] = vertices_[v];
    const float *a = value_ptr(palette_[joints[0]]), *b = value_ptr(palette_[joints[1]]);
    const float *c = value_ptr(palette_[joints[2]]), *d = value_ptr(palette_[joints[3]]);
    float m[16], p[4], n[4];
    for (int i = 0; i < 16; ++i) {
      m[i] = a[i] * weights[0] + b[i] * weights[1] + c[i] * weights[2] + d[i] * weights[3];
    }
    for (int i = 0; i < 4; ++i) {
      p[i] = m[i] * position.x + m[4 + i] * position.y + m[8 + i] * position.z + m[12 + i];
      n[i] = m[i] * normal.x + m[4 + i] * normal.y + m[8 + i] * normal.z;
    }
    const float scale = 1 / std::sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    out_positions[v] = {p[0], p[1], p[2]};
    out_normals[v] = {n[0] * scale, n[1] * scale, n[2] * scale};
  }
}

void ScalarSkin::deform_dual(std::span<const Mat4> world, std::span<Vec3> out_positions,
                             std::span<Vec3> out_normals) {
  fill_palette(world);
  for (std::size_t j = 0; j < palette_.size(); ++j) {
    const Quat rotation = quat_cast(palette_[j]);
    duals_[j] = {rotation, Quat(0, Vec3(palette_[j][3]) / 2.0f) * rotation};
  }
  for (std::size_t v = 0; v < vertices_.size(); ++v) {
    const auto& [position, normal, joints, weights] = vertices_[v];
    Quat real(0, 0, 0, 0), dual = real;
    for (int i = 0; i < 4; ++i) {
      const auto& [its_real, its_dual] = duals_[joints[i]];
      const float weight = std::copysign(weights[i], dot(its_real, duals_[joints[0]][0]));
      real += weight * its_real;
      dual += weight * its_dual;
    }
    const float scale = 1 / length(real);
    real *= scale;
    const Quat half_way = dual * conjugate(real);
    out_positions[v] = real * position + 2 * scale * Vec3(half_way.x, half_way.y, half_way.z);
    out_normals[v] = real * normal;
  }
}

}  // namespace ossa

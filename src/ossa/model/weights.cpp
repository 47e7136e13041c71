#include "ossa/model/weights.h"

#include <glm/gtc/matrix_inverse.hpp>

#include "ossa/model/pose.h"

namespace ossa {
namespace {

/// Finds joints in one skin, and adds those that it lacks.
class SkinSlots {
 public:
  SkinSlots(Skin& skin, std::span<const Mat4> bind_world)
      : skin_(skin), bind_world_(bind_world), slots_(bind_world.size(), none) {
    for (int slot = std::ssize(skin.joints) - 1; slot >= 0; --slot) {
      slots_[skin.joints[slot]] = slot;
    }
  }

  /// Inverse binds are in the mesh's own space. A joint that moves skin shows where that is.
  void place_by(const Mesh& mesh) {
    for (const Surface& surface : mesh.surfaces) {
      if (surface.influences.items.empty()) continue;
      const std::uint32_t slot = surface.influences.items.front().joint;
      mesh_to_world_ = bind_world_[skin_.joints[slot]] * skin_.inverse_binds[slot];
      return;
    }
  }

  std::uint32_t slot_of(NodeIndex joint) {
    if (slots_[joint] == none) {
      slots_[joint] = std::ssize(skin_.joints);
      skin_.joints.push_back(joint);
      skin_.inverse_binds.push_back(glm::affineInverse(bind_world_[joint]) * mesh_to_world_);
    }
    return slots_[joint];
  }

 private:
  Skin& skin_;
  std::span<const Mat4> bind_world_;
  std::vector<int> slots_;
  Mat4 mesh_to_world_{1};
};

Influences to_influences(std::span<const Weights> weights, SkinSlots& slots) {
  std::vector<std::uint32_t> first{0};
  std::vector<Influence> items;
  for (const Weights& vertex : weights) {
    for (const auto [joint, weight] : vertex) {
      if (weight > 0) items.push_back({slots.slot_of(joint), weight});
    }
    first.push_back(items.size());
  }
  return {std::move(first), std::move(items)};
}

}  // namespace

float weight_of(const Weights& weights, NodeIndex joint) {
  const auto found = std::ranges::find(weights, joint, &JointWeight::joint);
  return found == weights.end() ? 0 : found->weight;
}

NodeIndex heaviest_joint(const Weights& weights) {
  return weights.empty() ? none : std::ranges::max(weights, {}, &JointWeight::weight).joint;
}

float weight_difference(const Weights& a, const Weights& b) {
  float sum = 0;
  for (const auto [joint, weight] : a) sum += std::abs(weight - weight_of(b, joint));
  for (const auto [joint, weight] : b) sum += weight_of(a, joint) == 0 ? weight : 0;
  return sum;
}

void add_weight(Weights& weights, NodeIndex joint, float weight) {
  const auto found = std::ranges::find(weights, joint, &JointWeight::joint);
  if (found != weights.end()) {
    found->weight += weight;
  } else if (weight != 0) {
    weights.push_back({joint, weight});
  }
}

void add_weights(Weights& weights, const Weights& others, float scale) {
  for (const auto [joint, weight] : others) add_weight(weights, joint, scale * weight);
}

void keep_heaviest(Weights& weights, int most) {
  std::erase_if(weights, [](JointWeight it) { return !(it.weight > 0); });
  std::ranges::sort(weights, {}, [](JointWeight it) { return std::pair(-it.weight, it.joint); });
  if (std::ssize(weights) > most) weights.resize(most);
  float sum = 0;
  for (const JointWeight& it : weights) sum += it.weight;
  for (JointWeight& it : weights) it.weight /= sum;
}

bool moves_skin(const Scene& scene, NodeIndex joint) {
  for (const Node& node : scene.nodes) {
    if (node.mesh == none || node.skin == none) continue;
    const auto is_it = [&](Influence it) {
      return scene.skins[node.skin].joints[it.joint] == joint;
    };
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      if (std::ranges::any_of(surface.influences.items, is_it)) return true;
    }
  }
  return false;
}

std::vector<Weights> skin_weights(const Scene& scene) {
  std::vector<Weights> all;
  for (const Node& node : scene.nodes) {
    if (node.mesh == none) continue;
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      const std::size_t first = all.size();
      all.resize(first + surface.positions.size());
      if (node.skin == none || surface.influences.empty()) continue;
      for (std::size_t v = 0; v < surface.positions.size(); ++v) {
        for (const auto [slot, weight] : surface.influences.of(v)) {
          add_weight(all[first + v], scene.skins[node.skin].joints[slot], weight);
        }
      }
    }
  }
  return all;
}

void set_skin_weights(Scene& scene, std::span<const Weights> weights) {
  const std::vector<Mat4> bind_world = world_matrices(scene, bind_pose(scene).local);
  std::vector<int> users(scene.meshes.size());
  for (const Node& node : scene.nodes) {
    if (node.mesh != none && node.skin != none) ++users[node.mesh];
  }
  for (Node& node : scene.nodes) {
    if (node.mesh == none) continue;
    std::optional<SkinSlots> slots;
    if (node.skin != none) {
      if (--users[node.mesh] > 0) {  // Another node shows this mesh, with weights of its own.
        scene.meshes.push_back(scene.meshes[node.mesh]);
        node.mesh = std::ssize(scene.meshes) - 1;
      }
      slots.emplace(scene.skins[node.skin], bind_world).place_by(scene.meshes[node.mesh]);
    }
    for (Surface& surface : scene.meshes[node.mesh].surfaces) {
      const std::size_t count = surface.positions.size();
      if (slots) surface.influences = to_influences(weights.first(count), *slots);
      weights = weights.subspan(count);
    }
  }
}

}  // namespace ossa

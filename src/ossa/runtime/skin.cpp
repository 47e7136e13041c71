#include "ossa/runtime/skin.h"

#include <algorithm>
#include <cassert>

namespace ossa {
namespace {

/// The slot of vertices that a skin leaves where they were modelled.
constexpr std::uint32_t still_slot = 0;

struct PackedSurface {
  MeshIndex mesh = none;
  std::vector<VertexBlock> vertices;
  BlockWeights weights;
  Skinning rule = Skinning::linear;
  std::vector<BlockWeights::Row> dual_shares;
};

void add_to(std::array<BlockRow, 3>& rows, std::size_t vertex, Vec3 v) {
  for (int axis = 0; axis < 3; ++axis) rows[axis][vertex % block_size] += v[axis];
}

std::vector<VertexBlock> pack_vertices(const Surface& surface) {
  std::vector<VertexBlock> blocks((surface.positions.size() + block_size - 1) / block_size);
  for (std::size_t v = 0; v < surface.positions.size(); ++v) {
    add_to(blocks[v / block_size].position, v, surface.positions[v]);
    if (!surface.normals.empty()) add_to(blocks[v / block_size].normal, v, surface.normals[v]);
  }
  return blocks;
}

/// Adds a weight to the block that is being packed.
void add_weight(BlockWeights& packed, std::size_t vertex, std::uint32_t slot, float weight) {
  const auto begin = packed.slots.begin();
  const std::size_t row = std::find(begin + packed.first.back(), packed.slots.end(), slot) - begin;
  if (row == packed.slots.size()) {
    packed.slots.push_back(slot);
    packed.rows.emplace_back();
  }
  packed.rows[row].weights[vertex % block_size] += weight;
}

/// Joint j is slot `first_slot + j`. With no influences at all, every vertex follows `first_slot`.
BlockWeights pack_weights(std::size_t count, const Influences& influences,
                          std::uint32_t first_slot) {
  BlockWeights packed;
  for (std::size_t v = 0; v < count; ++v) {
    if (influences.empty()) {
      add_weight(packed, v, first_slot, 1);
    } else if (influences.of(v).empty()) {
      add_weight(packed, v, still_slot, 1);
    } else {
      for (const auto [joint, weight] : influences.of(v)) {
        add_weight(packed, v, first_slot + joint, weight);
      }
    }
    if ((v + 1) % block_size == 0 || v + 1 == count) packed.first.push_back(packed.rows.size());
  }
  return packed;
}

void add_deltas(const MorphDeltas& deltas, float weight, std::span<VertexBlock> blocks) {
  for (std::size_t i = 0; i < deltas.vertices.size(); ++i) {
    const VertexIndex v = deltas.vertices[i];
    VertexBlock& block = blocks[v / block_size];
    add_to(block.position, v, weight * deltas.positions[i]);
    if (!deltas.normals.empty()) add_to(block.normal, v, weight * deltas.normals[i]);
  }
}

std::vector<BlockWeights::Row> pack_shares(std::span<const float> shares) {
  std::vector<BlockWeights::Row> rows((shares.size() + block_size - 1) / block_size);
  for (std::size_t v = 0; v < shares.size(); ++v) {
    rows[v / block_size].weights[v % block_size] = shares[v];
  }
  return rows;
}

PackedSurface pack_skinned(MeshIndex mesh, const Surface& surface, std::uint32_t first_slot,
                           Skinning rule) {
  PackedSurface packed{mesh, pack_vertices(surface),
                       pack_weights(surface.positions.size(), surface.influences, first_slot),
                       rule};
  if (rule == Skinning::blend) {
    packed.dual_shares = pack_shares(surface.dual_shares.span());
    if (surface.dual_shares.empty()) packed.rule = Skinning::linear;
  }
  return packed;
}

}  // namespace

struct Skinner::Packed {
  std::vector<Mesh> meshes;  ///< For their morph targets.
  std::vector<PaletteSlot> slots{PaletteSlot{}};
  std::vector<SkinnedSurface> places;
  std::vector<PackedSurface> surfaces;  ///< Parallel to `places`.
  std::size_t vertex_count = 0;
  bool needs_duals = false;

  explicit Packed(const Scene& scene) : meshes(scene.meshes) {
    std::vector<std::uint32_t> skin_slots;
    for (const Skin& skin : scene.skins) {
      skin_slots.push_back(slots.size());
      add_skin_slots(scene, skin, slots);
    }
    for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
      const Node& node = scene.nodes[n];
      if (node.mesh == none) continue;
      const std::uint32_t own_slot = slots.size();
      slots.push_back({n});
      for (int s = 0; s < std::ssize(meshes[node.mesh].surfaces); ++s) {
        const Surface& surface = meshes[node.mesh].surfaces[s];
        const std::size_t count = surface.positions.size();
        const bool skinned = node.skin != none && !surface.influences.empty();
        places.push_back({n, s, vertex_count, count});
        surfaces.push_back(
            skinned ? pack_skinned(node.mesh, surface, skin_slots[node.skin], scene.skinning)
                    : PackedSurface{node.mesh, pack_vertices(surface),
                                    pack_weights(count, {}, own_slot)});
        needs_duals |= surfaces.back().rule != Skinning::linear;
        vertex_count += count;
      }
    }
  }
};

Skinner::Skinner(const Scene& scene)
    : packed_(std::make_shared<const Packed>(scene)), palettes_(packed_->slots) {
  for (const PackedSurface& surface : packed_->surfaces) {
    const std::size_t targets = scene.meshes[surface.mesh].targets.size();
    if (targets == 0) continue;
    target_weights_.resize(std::max(target_weights_.size(), targets));
    morphed_.resize(std::max(morphed_.size(), surface.vertices.size()));
  }
}

std::span<const SkinnedSurface> Skinner::surfaces() const { return packed_->places; }
std::size_t Skinner::vertex_count() const { return packed_->vertex_count; }

/// The vertices of one surface under the morphs, valid until the next call.
std::span<const VertexBlock> Skinner::morphed(std::size_t index,
                                              std::span<const float> morph_weights) {
  const PackedSurface& surface = packed_->surfaces[index];
  if (morph_weights.empty()) return surface.vertices;
  const Mesh& mesh = packed_->meshes[surface.mesh];
  const std::vector<MorphDeltas>& deltas = mesh.surfaces[packed_->places[index].surface].deltas;
  target_weights(mesh, morph_weights, target_weights_);
  bool moved = false;
  for (std::size_t t = 0; t < deltas.size(); ++t) {
    if (target_weights_[t] == 0 || deltas[t].vertices.empty()) continue;
    if (!moved) std::ranges::copy(surface.vertices, morphed_.begin());
    moved = true;
    add_deltas(deltas[t], target_weights_[t], morphed_);
  }
  return moved ? morphed_ : surface.vertices;
}

void Skinner::deform(std::span<const Mat4> world, std::span<const float> morph_weights,
                     std::span<Vec3> out_positions, std::span<Vec3> out_normals) {
  assert(out_positions.size() >= vertex_count());
  assert(out_normals.empty() || out_normals.size() >= vertex_count());
  const bool with_normals = !out_normals.empty();
  const MatrixPalette matrices = palettes_.pose(packed_->slots, world, with_normals);
  const DualPalette duals =
      packed_->needs_duals ? palettes_.split(packed_->slots, with_normals) : DualPalette{};

  for (std::size_t i = 0; i < packed_->places.size(); ++i) {
    const SkinnedSurface& place = packed_->places[i];
    const auto part_of = [&](std::span<Vec3> all) {
      return all.empty() ? all : all.subspan(place.first_vertex, place.vertex_count);
    };
    const PackedSurface& surface = packed_->surfaces[i];
    const SkinJob job{morphed(i, morph_weights), surface.weights, part_of(out_positions),
                      part_of(out_normals)};
    switch (surface.rule) {
      case Skinning::linear:
        skin_linear(job, matrices);
        break;
      case Skinning::dual:
        skin_dual(job, duals);
        break;
      case Skinning::blend:
        skin_blended(job, matrices, duals, surface.dual_shares);
        break;
    }
  }
}

}  // namespace ossa

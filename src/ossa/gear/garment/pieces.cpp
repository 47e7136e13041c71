#include "ossa/gear/garment/pieces.h"

#include "ossa/geometry/rays.h"

namespace ossa::tailoring {
namespace {

// The longest diagonal of each kind of rigid piece.
constexpr float trimming_m = 0.1f;
constexpr float bag_m = 0.7f;
constexpr float plate_m = 0.8f;
/// The mean of the skin's normals is shorter than this under a piece that goes round the body.
constexpr float one_sided = 0.6f;
constexpr float raised_gap_m = 0.02f;
constexpr float overlap_reach_m = 0.03f;
constexpr float kept_apart_m = 0.002f;

struct PieceFacts {
  std::vector<VertexIndex> vertices;
  Bounds bounds;
  float area = 0;
  float metal_area = 0;
  float gap = 0;    ///< The mean, by area.
  Vec3 outward{0};  ///< Likewise, of the skin's normals.
  Vec3 opening{0};  ///< Likewise, of its own: zero if it is closed.
  bool is_tied = false;
};

bool is_metal(const GearItem& item, const Surface& surface) {
  if (surface.material == none) return false;
  const Material& material = item.source.materials[surface.material];
  return material.metallic > 0.5f && material.metallic_roughness_map.texture == none &&
         !material.unlit && material.roughness < 1;  // Both at 1 is glTF's unset material.
}

std::vector<PieceFacts> facts_of(const Cloth& cloth, const GearItem& item, const OuterSkin& skin) {
  std::vector<bool> metal;
  for (const Surface& surface : item.mesh.surfaces) {
    metal.insert(metal.end(), surface.positions.size(), is_metal(item, surface));
  }
  std::vector<PieceFacts> facts(cloth.pieces.count);
  for (VertexIndex v = 0; v < cloth.anchors.size(); ++v) {
    PieceFacts& piece = facts[cloth.pieces.of_vertex[v]];
    const float area = cloth.graph.areas[v];
    piece.vertices.push_back(v);
    piece.bounds.add(item.shape.positions[v]);
    piece.area += area;
    piece.metal_area += metal[item.shape.first[v]] ? area : 0;
    piece.gap += area * cloth.anchors[v].gap;
    piece.outward += area * cloth.anchors[v].at.in(skin.normals);
  }
  for (const Triangle& t : cloth.triangles) {
    facts[cloth.pieces.of_vertex[t[0]]].opening +=
        morphing::area_normal(item.shape.positions, t) / 2.0f;
  }
  for (const auto& [a, b, weight] : cloth.graph.edges) {
    const int piece = cloth.pieces.of_vertex[a];
    const int other = cloth.pieces.of_vertex[b];
    if (piece != other) facts[facts[piece].area < facts[other].area ? piece : other].is_tied = true;
  }
  for (PieceFacts& piece : facts) {
    piece.gap /= piece.area;
    piece.outward /= piece.area;
    piece.opening /= piece.area;
  }
  return facts;
}

/// The skin that looks straight at the piece.
std::vector<VertexIndex> skin_below(const Cloth& cloth, const PieceFacts& piece,
                                    const RayCaster& rays, const OuterSkin& skin) {
  const Vec3 direction = unit(piece.outward);
  const auto is_piece = [&](const RayHit& hit) {
    return cloth.pieces.of_vertex[cloth.triangles[hit.triangle][0]] ==
           cloth.pieces.of_vertex[piece.vertices.front()];
  };
  std::vector<VertexIndex> below;
  below.reserve(piece.vertices.size());
  for (const VertexIndex v : piece.vertices) below.push_back(cloth.anchors[v].at.corners[0]);
  const float reach = length(piece.bounds.size()) / 2 + piece.gap;
  for (VertexIndex v = 0; v < skin.positions.size(); ++v) {
    if (distance(skin.positions[v], piece.bounds.centre()) < reach &&
        dot(skin.normals[v], direction) > 0.5f &&
        rays.blocked({skin.positions[v], direction, 0, reach}, is_piece)) {
      below.push_back(v);
    }
  }
  return below;
}

}  // namespace

std::vector<RigidPiece> find_rigid_pieces(const Cloth& cloth, const GearItem& item,
                                          const OuterSkin& skin) {
  const RayCaster rays(item.shape.positions, cloth.triangles);
  std::vector<RigidPiece> rigid;
  for (const PieceFacts& piece : facts_of(cloth, item, skin)) {
    const float extent = length(piece.bounds.size()) / cloth.size;
    const bool wraps = length(piece.outward) < one_sided;
    const bool is_trimming = piece.is_tied && !wraps && extent < trimming_m;
    const bool is_bag = piece.is_tied && !wraps && extent < bag_m && length(piece.opening) < 0.05f;
    const bool is_plate = piece.metal_area > piece.area / 2 && extent < plate_m;
    if (!is_trimming && !is_bag && !is_plate) continue;
    rigid.push_back({piece.vertices, wraps});
    if (!wraps && !is_trimming && piece.gap > raised_gap_m * cloth.size) {
      rigid.back().below = skin_below(cloth, piece, rays, skin);
    }
  }
  return rigid;
}

std::vector<Overlap> find_overlaps(const Cloth& cloth, std::span<const Vec3> positions,
                                   std::span<const Vec3> outward) {
  const RayCaster rays(positions, cloth.triangles);
  std::vector<Overlap> overlaps;
  for (VertexIndex v = 0; v < positions.size(); ++v) {
    const auto is_other_sheet = [&](const RayHit& hit) {
      const Triangle& t = cloth.triangles[hit.triangle];
      const Vec3 normal = unit(morphing::area_normal(positions, t));
      return std::ranges::count(t, v) == 0 && dot(outward[t[0]], outward[v]) > 0.5f &&
             std::abs(dot(normal, outward[v])) > 0.5f;
    };
    for (const float way : {-1.0f, 1.0f}) {
      const Ray ray{positions[v], way * outward[v], 0, overlap_reach_m * cloth.size};
      const auto hit = rays.nearest(ray, is_other_sheet);
      if (!hit) continue;
      const MeshPoint own{{v, v, v}};
      const MeshPoint other{cloth.triangles[hit->triangle],
                            {1 - hit->weights.x - hit->weights.y, hit->weights}};
      overlaps.push_back({way < 0 ? own : other, way < 0 ? other : own,
                          std::min(hit->t / 2, kept_apart_m * cloth.size)});
    }
  }
  return overlaps;
}

Vec3 mean_at(std::span<const Vec3> values, std::span<const VertexIndex> vertices) {
  Vec3 sum(0);
  for (const VertexIndex v : vertices) sum += values[v];
  return sum / static_cast<float>(vertices.size());
}

}  // namespace ossa::tailoring

#include "ossa/rig/weights/pieces.h"

namespace ossa::binding {
namespace {

/// The widest piece that moves rigidly, over the figure's size.
constexpr float small_width = 0.06f;
/// A piece is a base if this much of it is bare.
constexpr float base_share = 0.25f;

struct Context {
  const Proxy& mesh;
  std::span<const Bone> bones;
  std::span<const Source> sources;
  float area = 0;

  /// The share of a piece's area whose sources pass a test.
  template <class Test>
  float share(const Piece& piece, const Test& test) const {
    float sum = 0;
    for (const VertexIndex v : piece.vertices) sum += test(sources[v]) ? mesh.areas[v] : 0;
    return sum / piece.area;
  }
};

std::vector<Piece> split(const Proxy& mesh, std::span<const Source> sources) {
  std::vector<Piece> pieces(mesh.shells.count);
  std::vector<VertexIndex> place(mesh.positions.size());
  for (VertexIndex v = 0; v < place.size(); ++v) {
    Piece& piece = pieces[mesh.shells.of_vertex[v]];
    place[v] = piece.vertices.size();
    piece.vertices.push_back(v);
    piece.area += mesh.areas[v];
    piece.bare_area += sources[v].is_bare ? mesh.areas[v] : 0;
  }
  for (const auto [a, b, c] : mesh.triangles) {
    pieces[mesh.shells.of_vertex[a]].triangles.push_back({place[a], place[b], place[c]});
  }
  return pieces;
}

/// A button, a buckle or a pouch: small beside the figure, and beside the limb that it is on, as a
/// glove is not. A part of the body itself counts if it is closed and all on one bone.
bool is_small_and_hard(const Context& context, const Piece& piece, float width) {
  if (width > small_width * context.mesh.size) return false;
  if (piece.is_base) {
    const bool closed = piece.triangles.size() + 4 >= 2 * piece.vertices.size();
    const BoneIndex bone = context.sources[piece.vertices.front()].bone;
    return closed &&
           context.share(piece, [&](const Source& it) { return it.bone == bone; }) > 0.85f;
  }
  float to_bone = 0;
  for (const VertexIndex v : piece.vertices)
    to_bone += context.mesh.areas[v] * context.sources[v].distance;
  return width < 2.5f * to_bone / piece.area;
}

/// The eye joint at the centre of a small piece.
BoneIndex eye_within(const Context& context, const Bounds& bounds, float width) {
  if (width > 0.15f * context.mesh.size) return none;
  for (BoneIndex b = 0; b < std::ssize(context.bones); ++b) {
    const Bone& bone = context.bones[b];
    if (bone.duty == Duty::eye && distance(bone.segments[0].from, bounds.centre()) < 0.4f * width)
      return b;
  }
  return none;
}

/// Hair and hats start well up the head, and lie over whatever else they reach. So does a hooded
/// coat or a whole outer skin, but that is large and mostly elsewhere, or has sleeves.
bool hangs_from_head(const Context& context, const Piece& piece, BoneIndex head) {
  const Segment& skull = context.bones[head].segments[0];
  const auto is_high = [&](VertexIndex v) {
    return context.sources[v].bone == head && skull.share_at(context.mesh.positions[v]) > 0.25f;
  };
  if (std::ranges::none_of(piece.vertices, is_high)) return false;
  const auto is_far_down_a_limb = [&](const Source& it) {
    const Role role = on(Side::left, context.bones[it.bone].role.value_or(Role::hips));
    return role >= Role::left_lower_arm && role != Role::left_upper_leg;
  };
  if (context.share(piece, is_far_down_a_limb) > 0.02f) return false;
  const float on_head = context.share(piece, [&](const Source& it) { return it.bone == head; });
  const float bare_elsewhere =
      context.share(piece, [&](const Source& it) { return it.bone != head && it.is_bare; });
  return bare_elsewhere <= 0.2f * (1 - on_head) &&
         (on_head > 0.3f || piece.area < 0.1f * context.area);
}

}  // namespace

std::vector<Piece> find_pieces(const Proxy& mesh, std::span<const Bone> bones,
                               std::span<const Source> sources) {
  std::vector<Piece> pieces = split(mesh, sources);
  const Context context{mesh, bones, sources,
                        std::accumulate(mesh.areas.begin(), mesh.areas.end(), 0.0f)};
  const auto head = std::ranges::find(bones, std::optional(Role::head), &Bone::role);
  for (Piece& piece : pieces) {
    Bounds bounds;
    for (const VertexIndex v : piece.vertices) bounds.add(mesh.positions[v]);
    const float width = std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    piece.is_base = !piece.triangles.empty() && piece.bare_area > base_share * piece.area;
    piece.is_rigid = is_small_and_hard(context, piece, width);
    piece.owner = eye_within(context, bounds, width);
    if (piece.owner == none && head != bones.end() &&
        hangs_from_head(context, piece, head - bones.begin())) {
      piece.owner = head - bones.begin();
    }
  }
  return pieces;
}

}  // namespace ossa::binding

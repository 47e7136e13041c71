#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/body/anny/phenotype.h"
#include "ossa/model/weights.h"

// The ANNY parametric human (Brégier et al. 2025), which is built on MakeHuman's base mesh and
// targets. "Points" are that mesh's vertices, under MakeHuman's own numbers, helpers included.
namespace ossa::anny {

struct Quad {
  std::array<VertexIndex, 4> points{};
  std::array<std::uint32_t, 4> uvs{};
};

/// A part of the base mesh: "body", or a helper such as "helper-tights".
struct Group {
  std::string name;
  std::vector<Quad> quads;
};

struct Bone {
  std::string name;
  int parent = none;
  std::vector<VertexIndex> head;  ///< The joint lies at the mean of these points.
  std::vector<VertexIndex> tail;
  float roll_rad = 0;  ///< About the bone, as Blender measures it.
};

/// MakeHuman writes every offset as a whole number of these, so 16 bits hold them exactly.
inline constexpr float offset_step_m = 1e-4f;
inline constexpr std::size_t block_points = 16;
/// The x, y and z of consecutive points' offsets.
using Block = std::array<std::int16_t, 3 * block_points>;

struct PlacedBlock {
  std::uint32_t place = 0;  ///< Its first point is `place * block_points`.
  std::uint32_t block = 0;  ///< In Model::blocks.

  auto operator<=>(const PlacedBlock&) const = default;
};

/// Offsets of the points, by ascending place. Blocks in which nothing moves are left out.
using Target = std::vector<PlacedBlock>;
using TargetIndex = std::uint32_t;

struct TraitTarget {
  Extremes extremes = 0;
  TargetIndex target = 0;
};

struct LocalChange {
  std::string name;
  std::string region;
  TargetIndex more = 0;  ///< Reached at 1.
  TargetIndex less = 0;  ///< Reached at -1.
};

struct FaceShape {
  std::string name;  ///< As ARKit spells it.
  TargetIndex target = 0;
};

struct Model {
  std::vector<Vec3> points;  ///< Before any target: metres, +Y up, facing +Z, about the pelvis.
  std::vector<Vec2> uvs;
  std::vector<Group> groups;
  std::uint32_t skin_points = 0;  ///< The points of the group "body" come first; this many.
  std::vector<Bone> bones;        ///< Parents first.
  std::vector<Weights> weights;   ///< Of each point: four at most, heaviest first.

  /// Many targets repeat, wholly or in part. Each block and each target is kept once.
  std::vector<Block> blocks;
  std::vector<Target> targets;
  std::vector<TraitTarget> trait_targets;
  std::vector<LocalChange> local_changes;  ///< Sorted by name.
  std::vector<FaceShape> face_shapes;

  std::string skin_png;
};

// The groups that are drawn.
inline constexpr std::string_view body_group = "body";
inline constexpr std::string_view tongue_group = "helper-tongue";
inline constexpr std::array<std::string_view, 2> eye_groups{"helper-l-eye", "helper-r-eye"};

/// An absent name is an Error.
std::span<const Quad> quads_of(const Model& model, std::string_view group);
int bone_named(const Model& model, std::string_view name);
/// Ascending, each once.
std::vector<VertexIndex> points_of(std::span<const Quad> quads);
/// A quad's triangles, as its corners' numbers. It is cut along its shorter diagonal on the base
/// mesh, so that all bodies share their triangles.
std::array<Triangle, 2> halves_of(const Model& model, const std::array<VertexIndex, 4>& quad);
Vec3 mean_of(std::span<const Vec3> points, std::span<const VertexIndex> chosen);

/// The model as the cache keeps it, in this machine's byte order, and back.
std::string pack_model(const Model& model);
Model unpack_model(std::string_view bytes);

}  // namespace ossa::anny

#pragma once

#include <set>

#include "ossa/base/error.h"
#include "ossa/formats/rig_notes.h"
#include "ossa/formats/usd/own_names.h"
#include "ossa/formats/usd/stage.h"
#include "ossa/model/scene.h"

// The steps from a Stage to a Scene.

namespace ossa::usd {

/// Null if the prim does not have it.
const Property* find_property(const Prim& prim, std::string_view name);
/// The default value; failing that the first sample; failing that an empty one.
const Value& value_of(const Property& property);
const Value& value_of(const Prim& prim, std::string_view name);
/// The first text of that value, or none.
std::string text_of(const Prim& prim, std::string_view name);
std::string_view leaf_of(std::string_view path);
std::string_view parent_of(std::string_view path);
/// As its author wanted it, which need not be a valid identifier.
std::string name_of(const Prim& prim);

/// The whole numbers, vectors, quaternions or matrices that a value holds.
template <class T>
std::vector<T> items_of(const Value& value) {
  using Scalar = std::conditional_t<std::is_same_v<T, glm::dmat4>, double, float>;
  constexpr std::size_t width = sizeof(T) / sizeof(Scalar);
  std::vector<T> items(value.numbers.size() / width);
  std::copy_n(value.numbers.begin(), items.size() * width, reinterpret_cast<Scalar*>(items.data()));
  return items;
}

template <class T>
std::vector<T> get_all(const Prim& prim, std::string_view name) {
  return items_of<T>(value_of(prim, name));
}

template <class T>
T get(const Prim& prim, std::string_view name, T otherwise) {
  const std::vector<T> items = get_all<T>(prim, name);
  return items.empty() ? otherwise : items.front();
}

/// An attribute's numbers, each of which must be an index below `count`.
std::vector<std::uint32_t> get_indices(const Prim& prim, std::string_view name, std::size_t count);

/// From the stage's units and up axis to Ossa's. Every local space is converted alike, so no root
/// is left turned or scaled.
struct Space {
  float metres = 1;
  bool z_up = false;

  Vec3 direction(Vec3 v) const { return z_up ? Vec3(v.x, v.z, -v.y) : v; }
  Vec3 position(Vec3 p) const { return direction(p) * metres; }
  Vec3 scale(Vec3 s) const { return z_up ? Vec3(s.x, s.z, s.y) : s; }
  Quat rotation(Quat q) const { return {q.w, direction({q.x, q.y, q.z})}; }
  Mat4 matrix(const glm::dmat4& m) const;
};

struct Skeleton {
  std::vector<std::string> joint_paths;
  std::vector<NodeIndex> joints;
  std::vector<glm::dmat4> binds;  ///< In the stage's space.
  /// Its own path, or that of an earlier Skeleton whose joints and morphs it shares.
  std::string owner;
};

struct Reading {
  const Stage& stage;
  Warnings& warnings;
  Space space;
  Scene scene;
  std::set<std::string> lost;  ///< What a Scene has no place for.
  RigNotes notes;

  std::map<std::string_view, const Prim*> prims;
  std::map<std::string_view, std::vector<const Prim*>> children;
  std::map<std::string_view, NodeIndex> nodes;  ///< Of the prims that have one.
  std::map<std::string_view, Skeleton> skeletons;
  /// By the path of the Skeleton that drives them, then by their token.
  std::map<std::string, std::map<std::string, MorphIndex>> morphs;
  std::map<std::string, MaterialIndex> materials;
  std::map<std::string, ImageIndex> images;
  /// By material: the primvar that it means by each UV set that it uses.
  std::map<MaterialIndex, std::map<int, std::string>> uv_choices;

  const Prim* find(std::string_view path) const;
  /// The nearest prim, from this one upward, that has the property; or null.
  const Prim* holder(const Prim& prim, std::string_view name) const;
  /// The value that this prim has or inherits.
  const Value& inherited(const Prim& prim, std::string_view name) const;
};

/// The material at a path, added to the scene when it is first used; `none` if there is none.
MaterialIndex read_material(Reading& in, const std::string& path);
/// Gives the node the prim's mesh, with its skin and morphs. All skeletons must have been read.
void read_mesh(Reading& in, const Prim& prim, NodeIndex node);
void read_deformers(Reading& in, const Prim& prim, std::size_t point_count, NodeIndex node);
void read_clips(Reading& in);

}  // namespace ossa::usd

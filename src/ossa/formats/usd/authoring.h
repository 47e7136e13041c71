#pragma once

#include <set>

#include "ossa/base/error.h"
#include "ossa/base/unique_names.h"
#include "ossa/formats/rig_notes.h"
#include "ossa/formats/usd/own_names.h"
#include "ossa/formats/usd/stage.h"
#include "ossa/model/scene.h"

// The steps from a Scene to a Stage.

namespace ossa::usd {

inline constexpr const char* root_path = "/Root";

/// One Skeleton: nodes that hang, directly or not, from one node that is not a joint.
struct Rig {
  NodeIndex parent = none;
  std::vector<NodeIndex> joints;  ///< Parents first.
  std::vector<std::string> joint_paths;
  /// USD keeps animated scales in half precision, which alone would move a hand by a millimetre.
  /// So each joint's space is divided by a factor near 1 that makes its scale exact, and its
  /// children's transforms and its bind transform make up for that.
  std::vector<float> scale_errors;
  /// Of its Skeleton prims, each with its bind transforms. There is more than one only where skins
  /// disagree about the bind pose.
  std::vector<std::string> skeleton_paths;
  std::vector<std::vector<std::optional<glm::dmat4>>> binds;
};

struct Authoring {
  Scene scene;
  Warnings& warnings;
  Stage stage;
  std::set<std::string> lost;  ///< What USD has no place for.
  RigNotes notes;

  std::vector<Rig> rigs;
  std::vector<int> rig_of;              ///< By node; `none` unless it is a joint.
  std::vector<int> joint_of;            ///< By node: its position in its rig.
  std::vector<Mat4> rest_world;         ///< By node.
  std::vector<std::string> node_paths;  ///< Empty for a joint.
  std::vector<std::string> material_paths;
  std::vector<std::string> morph_tokens;
  std::map<std::string, UniqueNames> child_names;

  /// Appends a prim with a free, valid name; the wanted one is kept as its display name.
  /// References to earlier prims do not survive this.
  Prim& add_prim(const std::string& parent, const std::string& name, std::string type);
  void lose(bool present, const char* what) {
    if (present) lost.emplace(what);
  }
  std::string path_of(NodeIndex node) const { return node == none ? root_path : node_paths[node]; }
};

/// `name` in ASCII letters, digits and underscores, which every version of USD accepts.
std::string identifier(std::string_view name, std::string_view fallback);

/// Appends the numbers of a number, vector, quaternion or matrix.
template <class T>
void append(Value& value, const T& item) {
  if constexpr (std::is_arithmetic_v<T>) {
    value.numbers.push_back(static_cast<double>(item));
  } else {
    for (int i = 0; i < T::length(); ++i) append(value, item[i]);
  }
}

template <class T>
Value value_of(const T& item) {
  Value value;
  if constexpr (std::is_convertible_v<T, std::string>) {
    value.texts.emplace_back(item);
  } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    value.texts = item;
  } else if constexpr (std::ranges::range<T>) {
    for (const auto& element : item) append(value, element);
  } else {
    append(value, item);
  }
  return value;
}

template <class T>
Property& set(Prim& prim, const std::string& name, std::string type, const T& item) {
  return prim.properties[name] = {std::move(type), value_of(item)};
}

/// Decides which nodes are joints of which rig, and gives a skin to every mesh that joints move.
void plan_rigs(Authoring& out);
/// Once the rigs' parents have paths.
void add_skeleton(Authoring& out, Rig& rig);
/// Sets the skeleton and bind transform of the mesh prim at position `prim`, which shows `node`.
void bind_to_skeleton(Authoring& out, NodeIndex node, std::size_t prim);
/// Once every mesh is bound.
void describe_skeletons(Authoring& out);
/// A joint's transform, as its rig's `scale_errors` change it.
Transform joint_transform(const Authoring& out, NodeIndex node, Transform local);
/// Of scales that are uneven or change, where `scale_errors` cannot make up for the rounding.
void warn_of_rounded_scales(Authoring& out);

void add_materials(Authoring& out, const std::string& texture_prefix);
/// The name of the primvar that holds a UV set.
std::string uv_name(std::size_t set);
/// Makes the prim at position `prim` show the node's mesh.
void describe_mesh(Authoring& out, NodeIndex node, std::size_t prim);
/// Sets every node's transform, at rest and in each clip.
void add_motion(Authoring& out);

}  // namespace ossa::usd

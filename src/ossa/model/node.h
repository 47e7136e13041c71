#pragma once

#include <string>

#include "ossa/base/math.h"
#include "ossa/model/carried.h"
#include "ossa/model/index.h"

namespace ossa {

enum class NodeKind {
  object,
  joint,  ///< The file calls it a bone. It need not move any vertex, or be in any skin.
  tip,    ///< Only marks where its parent's bone ends, as a BVH End Site does.
};

/// How a joint that no animator poses follows the limb segment that it hangs from.
struct Drive {
  enum class Kind {
    keys,        ///< It does not: clips alone pose it.
    twist,       ///< Takes `share` of the roll between the segment's two ends.
    half_angle,  ///< Undoes half of the segment's bend.
  };

  Kind kind = Kind::keys;
  float share = 0;

  bool operator==(const Drive&) const = default;
};

struct Node {
  std::string name;         ///< UTF-8. May be empty, and may repeat.
  NodeIndex parent = none;  ///< Always lower than the node's own index.
  Transform rest;           ///< Relative to the parent, when no clip plays.
  NodeKind kind = NodeKind::object;
  MeshIndex mesh = none;
  SkinIndex skin = none;  ///< With a skin, this node's own transform does not move the mesh.
  /// Its position in the glTF file that it came from. Nodes are written in that order again, which
  /// keeps indices true inside extensions that we do not know.
  int file_order = none;
  Carried carried;
  Drive drive;
  bool is_socket = false;  ///< An object that only marks where gear is held or worn.
};

}  // namespace ossa

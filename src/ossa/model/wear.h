#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/model/mesh.h"

namespace ossa {

enum class WearKind {
  garment,  ///< Skinned to the body's joints.
  rigid,    ///< Hangs from a socket, and rests against the body.
  held,     ///< Hangs from a hand's socket.
  strap,    ///< Skinned; lies over garments, and carries a rigid item.
};

/// As files and reports spell them.
inline constexpr std::array<std::string_view, 4> wear_kind_names{"garment", "rigid", "held",
                                                                 "strap"};

/// The skin that an item covered when it was fitted, said in two ways. Numbers stay true when the
/// body is reshaped or rescaled, and points when its vertices are renumbered or removed. Read it
/// with `covered_skin` of gear/cover.h.
struct CoveredSkin {
  std::uint32_t skin_hash = 0;   ///< Of the welded triangles in which `vertices` count.
  Shared<VertexIndex> vertices;  ///< Ascending.
  Shared<Vec3> points;           ///< Where they stood in the world, with no morph.
};

/// How a mesh is worn. It names things rather than numbering them, so that it means the same in a
/// file that holds the item alone.
struct Wear {
  WearKind kind = WearKind::garment;
  int layer = 1;                   ///< The skin is 0. Where items overlap, the higher is outside.
  std::string socket;              ///< The node that an unskinned item hangs from.
  bool hangs_free = false;         ///< Much of it stands clear of the skin, as a skirt does.
  std::vector<std::string> hides;  ///< Of the body's Scene::patches.
  CoveredSkin covers;
};

}  // namespace ossa

#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"

namespace ossa {

// A socket is a node at unit world scale that marks where an item is held or worn.
//
// A hand's lies where the fist closes. Its +Y runs out past the thumb, to a held item's working
// end, and its +Z is the way that the open fingers point. The others lie on the skin, with +Y up
// and +Z ahead while the body stands.

inline constexpr std::array<std::string_view, 6> socket_names{"socket.hand.L", "socket.hand.R",
                                                              "socket.head",   "socket.back",
                                                              "socket.belt.L", "socket.belt.R"};

struct SocketPin {
  std::string name;  ///< One of `socket_names`.
  Vec3 position;     ///< In the world, at rest.
};

/// Appends the sockets that the scene lacks, placed from its bones and skin, and records how its
/// shape morphs move them. One that it has stays as it is, unless it is pinned. Returns the nodes,
/// in the order of `socket_names`.
std::vector<NodeIndex> add_sockets(Scene& scene, const Humanoid& body,
                                   std::span<const SocketPin> pins = {});

/// Gives each shape morph the joint offsets with which every socket follows the skin nearest to
/// it, in place of any that it had. Call it after adding shapes with their joints' offsets.
void record_socket_offsets(Scene& scene);

/// The same offsets for one shape that is not yet a morph. It moves each vertex by `shifts`, in the
/// bind pose and the order of `skin_points`, and the joints by `joints`.
std::vector<JointOffset> socket_offsets(const Scene& scene, std::span<const Vec3> shifts,
                                        std::span<const JointOffset> joints);

/// A socket as it lies in the world, at rest.
struct SocketPlace {
  std::string name;
  std::string parent;
  Vec3 position;
  Vec3 up;       ///< Its +Y.
  Vec3 forward;  ///< Its +Z.
};

std::vector<SocketPlace> list_sockets(const Scene& scene);

}  // namespace ossa

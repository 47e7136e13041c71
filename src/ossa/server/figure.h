#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/formats/format.h"
#include "ossa/rig/fit/hints.h"

namespace ossa::server {

/// A file as it was read.
struct Reading {
  std::string name;
  Scene scene;
  Warnings warnings;
};

/// What the user has done to a character. It is done again whenever the file changes.
struct Edits {
  std::string map;   ///< The text of a map file. While it is being corrected, it may make no body.
  bool rig = false;  ///< Give it what it lacks of a skeleton, skin and sockets.
  RigHints hints;    ///< A pinned joint asks for a new skeleton.
  std::vector<Reading> motions;
};

/// One character of the workbench: its source with the edits made.
struct Figure {
  Reading source;
  Edits edits;

  Scene scene;
  RoleMap roles;
  std::string role_problem;  ///< Why the roles make no humanoid, if they do not.
  /// From the source's space to the scene's, where a skeleton was fitted.
  std::optional<Transform> fitted;
  Warnings warnings;
  /// For the page. Node i of the scene is its node i, and clip i is its animation named "i".
  std::string glb;

  bool is_edited() const { return edits.rig || !edits.map.empty() || !edits.motions.empty(); }
};

/// Runs the same stages as `ossa make`, so that saved maps and hints give there what is seen here.
Figure make_figure(const Reading& source, Edits edits, const ReadOptions& read);

/// The figure's edits with one more. A node that has another role swaps with this role's, and
/// `none` leaves the role empty.
Edits with_role(const Figure& figure, Role role, NodeIndex node);

/// A joint, by its role or name, or a socket; and its place in the scene, at rest.
struct Pin {
  std::string name;
  Vec3 position;
};

Edits with_pins(const Figure& figure, std::span<const Pin> pins);

/// Whether it has a mesh that nothing can pose.
bool lacks_rig(const Scene& scene);

bool pins_joints(const RigHints& hints);

}  // namespace ossa::server

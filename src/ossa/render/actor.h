#pragma once

#include "ossa/render/bones.h"
#include "ossa/render/heat.h"
#include "ossa/render/parts.h"
#include "ossa/runtime/sample.h"

namespace ossa {

struct ActorOptions {
  PaintOptions paint;
  bool bones = false;  ///< Show them through the meshes. Without meshes they always show.
  RoleMap roles;       ///< Colours the bones by side; may be empty.
  Heat heat;
};

/// A scene with everything worked out that does not change from one picture to the next.
struct Actor {
  Scene scene;
  Skinner skinner;
  Figure meshes;  ///< Unposed.
  std::vector<DrawnJoint> joints;
  RoleMap roles;
  Heat heat;
  float size_m = 1;  ///< The longest side of its bounds at rest.
};

/// A scene with nothing to draw is an Error.
Actor make_actor(const Scene& scene, const ActorOptions& options, Warnings& warnings);

struct PosedActor {
  std::vector<Mat4> world;  ///< Of each node.
  Figure body;              ///< Its meshes, or its bones if it has none.
  Figure overlay;           ///< Its bones, if they show through meshes.
};

/// May be called from any thread.
PosedActor pose_actor(const Actor& actor, const CompiledClip& clip, float time_s);

/// The points that stand for a posed actor's extent: its vertices, or its joints if it is bones.
std::vector<Vec3> extent_points(const Actor& actor, const PosedActor& posed);

}  // namespace ossa

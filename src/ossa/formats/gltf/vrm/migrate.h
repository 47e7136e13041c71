#pragma once

#include "ossa/base/error.h"
#include "ossa/formats/gltf/json.h"
#include "ossa/model/scene.h"

namespace ossa::gltf {

/// Replaces the VRM 0.x extension that a scene carries, if any, with those of 1.0. The avatar still
/// faces -Z, but gravity is already given as it will be once the avatar has been turned round.
void migrate_vrm(Scene& scene, Warnings& warnings);

// Its larger parts, each given the 0.x extension.

Json migrate_expressions(const Json& old, const Scene& scene, Warnings& warnings);
/// Gives VRMC_springBone, or null. Adds a node to the end of each chain.
Json migrate_springs(const Json& old, Scene& scene);
void migrate_materials(const Json& old, Scene& scene, Warnings& warnings);

/// A point that 0.x gives in a node's space, in Unity's left-handed axes.
inline Vec3 v0_point(const Json& xyz) {
  return {xyz.get("x", 0.0f), xyz.get("y", 0.0f), -xyz.get("z", 0.0f)};
}

/// Unity counts V from the bottom of an image.
inline Vec2 v0_uv_offset(Vec2 offset, Vec2 scale) { return {offset.x, 1 - scale.y - offset.y}; }

/// 0.x stores colours as sRGB.
Vec4 v0_color(Vec4 srgb);

}  // namespace ossa::gltf

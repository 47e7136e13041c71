#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ossa/render/actor.h"
#include "ossa/render/frame.h"

namespace ossa {

/// Where a camera stands around a body.
struct Viewpoint {
  std::string_view name;
  float turn_deg = 0;   ///< From the body's front toward its left.
  float pitch_deg = 0;  ///< Looking down.
};

/// "front", "left", "top" and so on. Another name is an Error that lists them all.
Viewpoint viewpoint_named(std::string_view name);

/// One moment of a clip, as the camera operator needs it.
struct Moment {
  float time_s = 0;
  float lowest_m = 0;  ///< The height of the actor's lowest point above the floor.
  Vec3 target;         ///< What the camera looks at.
  /// Points that it must show: from the target, with Z the way that the actor faces.
  std::vector<Vec3> in_view;
};

/// Some moments of one clip.
struct Footage {
  CompiledClip clip;
  std::vector<Moment> moments;
  Mat3 stage;  ///< From a space in which Z is the way that the actor faces, to the world.
  bool is_close_up = false;
};

/// The camera follows the actor over the ground but holds its height, so that the floor stays in
/// one place along a row. With a `focus` it looks closely at that node instead.
Footage plan_footage(const Actor& actor, const Clip& clip, std::span<const float> times_s,
                     NodeIndex focus = none);

/// One moment, seen so closely that a ball of that radius round a point of the world fills it.
Footage plan_close_up(const Actor& actor, const Clip& clip, float time_s, Vec3 point,
                      float radius_m);

/// For moments that are the frames of a video: the camera glides after the actor instead of jumping
/// with each limb, and stands still for one that goes nowhere.
void steady_camera(const Actor& actor, Footage& footage, float fps);

/// Gives the cameras one height, so that at one range the floor lies alike in all their pictures.
void level_cameras(std::span<Footage> reels);

/// The width over height of the narrowest picture that need not shrink the footage.
float aspect_for(const Footage& footage, std::span<const Viewpoint> viewpoints);

/// How far from its target the camera must stand to show the footage from every viewpoint.
float camera_range(const Actor& actor, const Footage& footage,
                   std::span<const Viewpoint> viewpoints, PixelSize size);

/// One picture for each viewpoint.
std::vector<Bitmap> film_moment(const Actor& actor, const Footage& footage, const Moment& moment,
                                std::span<const Viewpoint> viewpoints, PixelSize size, float range,
                                Finish finish = Finish::smooth);

/// A row of pictures for each viewpoint, with one for each moment. All have the same scale, which
/// a `range` can make that of other footage too.
std::vector<std::vector<Bitmap>> film_footage(const Actor& actor, const Footage& footage,
                                              std::span<const Viewpoint> viewpoints, PixelSize size,
                                              std::optional<float> range = {});

}  // namespace ossa

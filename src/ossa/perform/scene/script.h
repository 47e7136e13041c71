#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ossa/perform/face/lip_sync.h"
#include "ossa/perform/repertoire.h"

namespace ossa::perform {

inline constexpr float longest_scene_s = 3600;

/// A point of the world, or the head of one of the cast wherever that is.
struct Target {
  Vec3 point{0};
  int player = none;
};

/// Toward a target if there is one, and otherwise along the heading.
struct Facing {
  float heading_rad = 0;
  std::optional<Target> toward;
};

/// A place to go to. The body goes on through it to the next, unless this one has a `facing` or the
/// next has a start or a wait.
struct Waypoint {
  std::optional<Vec3> to;  ///< Without it the body only turns or waits.
  std::optional<float> start_s;
  std::optional<float> wait_s;  ///< After the last arrival.
  // The first of these three that is given sets the speed.
  std::optional<float> arrival_s;
  std::optional<float> speed_m_s;
  Intent gait = Intent::walk;
  std::optional<Facing> facing;  ///< On arrival.
  int line = 0;                  ///< For errors.
};

/// Something to do for a while. Where beats overlap, the later wins in whatever it states.
struct Beat {
  float start_s = 0;
  float duration_s = 0;
  std::optional<Intent> intent;
  int expression = none;  ///< In the character's Face.
  std::optional<Target> look_at;
  std::optional<Target> point_at;
  std::array<std::optional<Target>, 2> hands;
};

struct Line {
  float start_s = 0;
  float duration_s = 0;
  std::string text;
  LipTrack lips;
  std::vector<int> listeners;
};

/// One of the cast, with all that it does.
struct Player {
  std::string name;
  std::shared_ptr<const Repertoire> repertoire;
  Vec3 position{0};
  Facing facing;
  std::vector<Waypoint> waypoints;  ///< In the order in which they are gone to.
  std::vector<Beat> beats;
  std::vector<Line> lines;
};

}  // namespace ossa::perform

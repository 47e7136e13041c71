#include "ossa/render/film.h"

#include "ossa/base/parallel.h"
#include "ossa/base/text.h"
#include "ossa/model/body_left.h"
#include "ossa/model/pose.h"
#include "ossa/render/frame.h"

namespace ossa {
namespace {

/// Enough to see a shadow part from a lifted foot, and little enough to read heights.
constexpr float level_pitch_deg = 11;
constexpr std::array all_viewpoints{
    Viewpoint{"front", 0, level_pitch_deg},
    Viewpoint{"left", 90, level_pitch_deg},
    Viewpoint{"right", -90, level_pitch_deg},
    Viewpoint{"back", 180, level_pitch_deg},
    Viewpoint{"front-left", 40, level_pitch_deg},
    Viewpoint{"front-right", -40, level_pitch_deg},
    Viewpoint{"back-left", 140, level_pitch_deg},
    Viewpoint{"back-right", -140, level_pitch_deg},
    Viewpoint{"top", 0, 90},
};

constexpr float border = 1.08f;  ///< How much larger than the actor the picture is.
// As shares of the actor's size:
constexpr float footroom = 0.03f;
constexpr float headroom = 0.03f;  ///< For the captions.
constexpr float closest_focus = 0.12f;
constexpr float widest_focus = 0.2f;
constexpr float floor_kept_within = 2;  ///< An actor further from the floor is shown without it.

/// The axis that the body mostly faces at those times, since a capture may head any way.
Vec3 usual_facing(const Actor& actor, const CompiledClip& clip, std::span<const float> times_s) {
  if (actor.roles[Role::hips] == none) return axis_z;
  Pose pose(actor.scene.nodes.size());
  Vec3 left(0);
  for (const float time_s : times_s) {
    sample_pose(clip, time_s, pose);
    const std::vector<Transform> world = world_transforms(actor.scene, pose);
    left += body_left(actor.roles, world);
  }
  return nearest_axis(unit(cross(left, axis_y), axis_z));
}

Mat3 axes_from(const Viewpoint& viewpoint) {
  const float turn = radians(viewpoint.turn_deg);
  return camera_axes({std::sin(turn), 0, std::cos(turn)}, radians(viewpoint.pitch_deg));
}

/// Calls `visit(axes, point)` for each point that each viewpoint must show.
template <class Visit>
void for_each_point(const Footage& footage, std::span<const Viewpoint> viewpoints,
                    const Visit& visit) {
  for (const Viewpoint& viewpoint : viewpoints) {
    const Mat3 axes = axes_from(viewpoint);
    for (const Moment& moment : footage.moments) {
      for (const Vec3 point : moment.in_view) visit(axes, point);
    }
  }
}

/// The points that reach furthest along a cube's 26 axes, edges and corners. They frame a body much
/// more closely than its box does.
std::vector<Vec3> outline_of(std::span<const Vec3> points) {
  std::vector<Vec3> outline;
  for (int i = 0; i < 13; ++i) {
    const Vec3 axis(glm::ivec3(i, i / 3, i / 9) % 3 - 1);
    const auto [low, high] = std::ranges::minmax(points, {}, [&](Vec3 p) { return dot(p, axis); });
    outline.insert(outline.end(), {low, high});
  }
  return outline;
}

/// Far enough to take in the joint's children.
float focus_radius(const Actor& actor, std::span<const Mat4> world, NodeIndex focus) {
  float reach = 0;
  for (NodeIndex node = focus + 1; node < std::ssize(world); ++node) {
    if (actor.scene.nodes[node].parent != focus) continue;
    reach = std::max(reach, distance(world[node][3], world[focus][3]));
  }
  return std::clamp(1.2f * reach, closest_focus * actor.size_m, widest_focus * actor.size_m);
}

/// Aims at the middle of each moment's outline, at the height of the middle of them all.
void follow(const Actor& actor, const Mat3& stage, std::span<Moment> moments) {
  Bounds all;
  for (const Moment& moment : moments) {
    for (const Vec3 point : moment.in_view) all.add(point);
  }
  if (std::max(all.min.y, -all.max.y) < floor_kept_within * actor.size_m) all.add(Vec3(0));
  for (Moment& moment : moments) {
    Bounds own;
    for (const Vec3 point : moment.in_view) own.add(point);
    const Vec3 ground = horizontal(own.centre());
    moment.in_view.push_back(ground + axis_y * (all.min.y - footroom * actor.size_m));
    moment.in_view.push_back(ground + axis_y * (all.max.y + headroom * actor.size_m));
    const Vec3 target = ground + axis_y * all.centre().y;
    for (Vec3& point : moment.in_view) point = (point - target) * border;
    moment.target = stage * target;
  }
}

}  // namespace

Viewpoint viewpoint_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Viewpoint& viewpoint : all_viewpoints) {
    if (viewpoint.name == name) return viewpoint;
    names.emplace_back(viewpoint.name);
  }
  fail("\"{}\" is not a side; the sides are {}", name, join(names));
}

Footage plan_footage(const Actor& actor, const Clip& clip, std::span<const float> times_s,
                     NodeIndex focus) {
  Footage footage{{actor.scene, clip}, std::vector<Moment>(times_s.size())};
  const Mat3 stage = footage.stage = camera_axes(usual_facing(actor, footage.clip, times_s), 0);
  parallel_for(times_s.size(), [&](std::size_t i) {
    const PosedActor posed = pose_actor(actor, footage.clip, times_s[i]);
    std::vector<Vec3> points = extent_points(actor, posed);
    for (Vec3& point : points) point = point * stage;
    if (!std::ranges::all_of(points, [](Vec3 point) { return std::isfinite(dot(point, point)); })) {
      fail("clip \"{}\" at {:.2f} s: the pose is too large to draw", clip.name, times_s[i]);
    }
    Moment& moment = footage.moments[i] = {.time_s = times_s[i], .in_view = outline_of(points)};
    moment.lowest_m = std::ranges::min(moment.in_view, {}, [](Vec3 point) { return point.y; }).y;
    if (focus == none) return;
    const float radius = focus_radius(actor, posed.world, focus);
    moment.target = posed.world[focus][3];
    moment.in_view = {radius * axis_x, radius * axis_y, radius * axis_z};
  });
  if (focus == none) follow(actor, stage, footage.moments);
  return footage;
}

float aspect_for(const Footage& footage, std::span<const Viewpoint> viewpoints) {
  Vec3 reach(0);
  for_each_point(footage, viewpoints,
                 [&](const Mat3& axes, Vec3 point) { reach = max(reach, abs(point * axes)); });
  return reach.x / reach.y;
}

std::vector<std::vector<Bitmap>> film_footage(const Actor& actor, const Footage& footage,
                                              std::span<const Viewpoint> viewpoints,
                                              PixelSize size) {
  float range = closest_focus * actor.size_m;
  for_each_point(footage, viewpoints, [&](const Mat3& axes, Vec3 point) {
    range = std::max(range, distance_to_see({.axes = axes, .size = size}, point));
  });
  std::vector rows(viewpoints.size(), std::vector<Bitmap>(footage.moments.size()));
  parallel_for(footage.moments.size(), [&](std::size_t column) {
    const Moment& moment = footage.moments[column];
    PosedActor posed = pose_actor(actor, footage.clip, moment.time_s);
    const Subject subject{TracedFigure(std::move(posed.body)),
                          TracedFigure(std::move(posed.overlay)), moment.target, actor.size_m};
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Mat3 axes = footage.stage * axes_from(viewpoints[row]);
      rows[row][column] = render_frame(
          subject, {.position = moment.target + range * axes[2], .axes = axes, .size = size});
    }
  });
  return rows;
}

}  // namespace ossa

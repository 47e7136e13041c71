#include "ossa/render/film.h"

#include "ossa/base/parallel.h"
#include "ossa/base/text.h"
#include "ossa/model/body_left.h"
#include "ossa/model/pose.h"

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
constexpr float standing_within = 0.4f;  ///< An actor that strays no further is not followed.
constexpr float floor_kept_within = 2;   ///< An actor further from the floor is shown without it.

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

void look_closely(Moment& moment, Vec3 point, float radius_m) {
  moment.target = point;
  moment.in_view = {radius_m * axis_x, radius_m * axis_y, radius_m * axis_z};
}

/// Aims elsewhere, still showing all that the moment must.
void move_target(Moment& moment, const Mat3& stage, Vec3 target) {
  for (Vec3& point : moment.in_view) point += (moment.target - target) * stage;
  moment.target = target;
}

/// Each point becomes the mean of its neighbours. The window narrows toward the ends, so that even
/// travel stays as it is.
std::vector<Vec3> smoothed(std::span<const Vec3> path, int reach) {
  std::vector<Vec3> means(path.size());
  for (int i = 0; i < std::ssize(path); ++i) {
    const int each_way = std::min<int>({reach, i, static_cast<int>(path.size()) - 1 - i});
    for (const Vec3 point : path.subspan(i - each_way, 2 * each_way + 1)) means[i] += point;
    means[i] /= 2 * each_way + 1;
  }
  return means;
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
    look_closely(moment, posed.world[focus][3], focus_radius(actor, posed.world, focus));
  });
  footage.is_close_up = focus != none;
  if (!footage.is_close_up) follow(actor, stage, footage.moments);
  return footage;
}

Footage plan_close_up(const Actor& actor, const Clip& clip, float time_s, Vec3 point,
                      float radius_m) {
  Footage footage = plan_footage(actor, clip, {&time_s, 1});
  look_closely(footage.moments.front(), point, radius_m);
  footage.is_close_up = true;
  return footage;
}

void steady_camera(const Actor& actor, Footage& footage, float fps) {
  constexpr float glide_s = 0.4f;  // Each way: about a step.
  if (footage.is_close_up) return;
  std::vector<Vec3> path;
  Bounds ground;
  for (const Moment& moment : footage.moments) ground.add(path.emplace_back(moment.target));
  const bool stays = length(ground.size()) < standing_within * actor.size_m;
  const int reach = std::lround(glide_s * fps);
  path = smoothed(smoothed(path, reach), reach);
  for (std::size_t i = 0; i < path.size(); ++i) {
    move_target(footage.moments[i], footage.stage, stays ? ground.centre() : path[i]);
  }
}

void level_cameras(std::span<Footage> reels) {
  if (reels.size() < 2 || std::ranges::any_of(reels, &Footage::is_close_up)) return;
  Bounds all;
  for (const Footage& footage : reels) {
    for (const Moment& moment : footage.moments) {
      for (const Vec3 point : moment.in_view) all.add(moment.target + point);
    }
  }
  for (Footage& footage : reels) {
    for (Moment& moment : footage.moments) {
      move_target(moment, footage.stage, horizontal(moment.target) + all.centre().y * axis_y);
    }
  }
}

float aspect_for(const Footage& footage, std::span<const Viewpoint> viewpoints) {
  Vec3 reach(0);
  for_each_point(footage, viewpoints,
                 [&](const Mat3& axes, Vec3 point) { reach = max(reach, abs(point * axes)); });
  return reach.x / reach.y;
}

float camera_range(const Actor& actor, const Footage& footage,
                   std::span<const Viewpoint> viewpoints, PixelSize size) {
  float range = closest_focus * actor.size_m;
  for_each_point(footage, viewpoints, [&](const Mat3& axes, Vec3 point) {
    range = std::max(range, distance_to_see({.axes = axes, .size = size}, point));
  });
  return range;
}

std::vector<Bitmap> film_moment(const Actor& actor, const Footage& footage, const Moment& moment,
                                std::span<const Viewpoint> viewpoints, PixelSize size, float range,
                                Finish finish) {
  PosedActor posed = pose_actor(actor, footage.clip, moment.time_s);
  const Subject subject{TracedFigure(std::move(posed.body)), TracedFigure(std::move(posed.overlay)),
                        moment.target, actor.size_m};
  std::vector<Bitmap> pictures;
  for (const Viewpoint& viewpoint : viewpoints) {
    const Mat3 axes = footage.stage * axes_from(viewpoint);
    pictures.push_back(render_frame(
        subject, {.position = moment.target + range * axes[2], .axes = axes, .size = size},
        finish));
  }
  return pictures;
}

std::vector<std::vector<Bitmap>> film_footage(const Actor& actor, const Footage& footage,
                                              std::span<const Viewpoint> viewpoints, PixelSize size,
                                              std::optional<float> range) {
  const float away = range ? *range : camera_range(actor, footage, viewpoints, size);
  std::vector rows(viewpoints.size(), std::vector<Bitmap>(footage.moments.size()));
  parallel_for(footage.moments.size(), [&](std::size_t column) {
    auto pictures = film_moment(actor, footage, footage.moments[column], viewpoints, size, away);
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows[row][column] = std::move(pictures[row]);
  });
  return rows;
}

}  // namespace ossa

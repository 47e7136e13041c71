#include "ossa/mocap/solve/fit.h"
#include "ossa/mocap/solve/lift.h"
#include "ossa/motion/signal.h"

namespace ossa::mocap::solver {
namespace {

/// A phone's main camera sees about 62 degrees along the longer side of a video.
constexpr float usual_focal_per_side = 0.83f;
constexpr float usual_height_m = 1.7f;

using Figures = std::vector<Figure>;

/// The rotation R that makes the most of trace(R' m): Horn's quaternion ("Closed-form solution of
/// absolute orientation", 1987), as the eigenvector that repeated squaring leaves.
Quat best_rotation(const Mat3& m) {
  const float trace = m[0][0] + m[1][1] + m[2][2];
  Mat4 n(m + transpose(m) - Mat3(trace));
  n[3] = {m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0], trace};
  for (int k = 0; k < 3; ++k) n[k][3] = n[3][k];
  n += Mat4(length(m[0]) + length(m[1]) + length(m[2]) + 1e-9f);
  for (int i = 0; i < 16; ++i) {
    n /= n[0][0] + n[1][1] + n[2][2] + n[3][3];
    n *= n;
  }
  int best = 0;
  for (int k = 1; k < 4; ++k) best = n[k][k] > n[best][best] ? k : best;
  return normalize(quat_xyzw(n[best].x, n[best].y, n[best].z, n[best].w));
}

/// The rigid move that carries one camera's figures onto another's; empty if they share no frame.
std::optional<Transform> carry(const Figures& from, const Figures& to) {
  Mat3 spread(0);
  Vec3 sum_from(0), sum_to(0);
  float count = 0;
  for (std::size_t f = 0; f < from.size(); ++f) {
    const auto a = middle(from[f], Mark::left_shoulder), b = middle(to[f], Mark::left_shoulder);
    if (!a || !b) continue;
    sum_from += *a, sum_to += *b, ++count;
    for (const Mark mark : limb_marks) {
      const auto &p = from[f][site(mark)], &q = to[f][site(mark)];
      if (p && q) spread += outerProduct(*q - *b, *p - *a);
    }
  }
  if (count == 0) return std::nullopt;
  const Quat rotation = best_rotation(spread);
  return Transform{(sum_to - rotation * sum_from) / count, rotation};
}

/// Joins the views' figures in the world. Known cameras are trusted across their rays far more than
/// along them, which triangulates.
Figure fuse(const Fit& fit, std::span<const Figures> views, int frame) {
  Figure fused;
  for (int m = 0; m < mark_count; ++m) {
    Mat3 weights(0);
    Vec3 sum(0);
    for (int v = 0; v < std::ssize(views); ++v) {
      const std::optional<Vec3>& seen = views[v][frame][m];
      if (!seen) continue;
      const Transform& camera = fit.setting.cameras[v].from_world;
      const Vec3 ray = conjugate(camera.rotation) * unit(*seen);
      const Mat3 weight = Mat3(1) - (fit.size_is_measured ? 0.99f : 0) * outerProduct(ray, ray);
      weights += weight;
      sum += weight * local_point(camera, *seen);
    }
    if (weights != Mat3(0)) fused[m] = inverse(weights) * sum;
  }
  return fused;
}

/// Sets the cameras up, and gives the performer's figures in their world.
Figures place_cameras(Fit& fit, std::span<const View> views, std::optional<float> height_m) {
  std::vector<std::vector<Sighting>> steady;
  std::vector<std::optional<float>> point_sizes;
  for (const Footage& footage : fit.footage) {
    steady.push_back(steadied(footage));
    point_sizes.push_back(size_of(given_figures(steady.back())));
  }
  // Relative points of an absurd size are in some other unit, and say nothing of stature.
  const float own_size = point_sizes[0].value_or(0);
  const float size = height_m                             ? *height_m / standard_height_m
                     : own_size > 0.4f && own_size < 1.5f ? own_size
                                                          : usual_height_m / standard_height_m;
  fit.setting.build.values[0] = size;
  const bool known =
      std::ranges::all_of(views, [](const View& it) { return it.calibration.has_value(); });
  fit.size_is_measured = known && views.size() > 1;
  for (std::size_t v = 0; v < views.size(); ++v) {
    const std::optional<Calibration>& given = views[v].calibration;
    const float focal =
        given ? given->focal.x : usual_focal_per_side * std::max(views[v].width, views[v].height);
    const Transform roll{.rotation = fit.footage[v].roll};
    fit.setting.cameras.push_back({.from_world = known ? roll * given->from_world : Transform(),
                                   .focal = focal,
                                   .usual_focal = focal,
                                   .is_known = known,
                                   .point_scale = point_sizes[v].value_or(size) / size});
  }
  follow_pans(fit);

  std::vector<Figures> lifted;
  for (std::size_t v = 0; v < views.size(); ++v) {
    Camera& camera = fit.setting.cameras[v];
    Figures& figures = lifted.emplace_back(lift(fit.footage[v], steady[v], camera.focal, size));
    for (std::size_t f = 0; f < figures.size(); ++f) {
      for (std::optional<Vec3>& at : figures[f]) {
        if (at) at = conjugate(fit.pans[v][f]) * *at;
      }
    }
    if (known || v == 0) continue;
    const std::optional<Transform> move = carry(lifted[0], figures);
    if (!move) fail("{} never shows the performer while {} does", views[v].source, views[0].source);
    camera.from_world = *move;
  }
  Figures fused(lifted[0].size());
  for (int f = 0; f < std::ssize(fused); ++f) fused[f] = fuse(fit, lifted, f);
  return fused;
}

/// From the feet to the shoulders, on average. Someone who lies down throughout says nothing of it,
/// and then the camera is taken to be level.
Vec3 rough_up(const Figures& figures, Vec3 camera_up, Warnings& warnings) {
  Vec3 sum(0);
  for (const Figure& figure : figures) {
    const auto top = middle(figure, Mark::left_shoulder), feet = middle(figure, Mark::left_ankle);
    const auto low = feet ? feet : middle(figure, Mark::left_hip);
    if (top && low) sum += (*top - *low) * dot(*top - *low, *top - *low);
  }
  const Vec3 up = unit(sum, camera_up);
  if (angle_between(up, camera_up) < most_roll_rad) return up;
  warn(warnings,
       "the performer never stands, so the top of the picture is taken for up; if the video is on "
       "its side, rotate it");
  return camera_up;
}

/// Frames without a figure get a blend of their neighbours.
void guess_poses(Fit& fit, const Figures& figures, Vec3 up) {
  const int count = static_cast<int>(figures.size());
  fit.poses.resize(count);
  int last = none;
  for (int f = 0; f < count; ++f) {
    const std::optional<BodyPose> pose = pose_like(figures[f], fit.setting.build, up);
    if (!pose || !is_finite(pose->place)) continue;
    for (int g = last + 1; g <= f; ++g) {
      const float share = static_cast<float>(g - last) / (f - last);
      fit.poses[g] = last == none ? *pose : blend(fit.poses[last], *pose, share);
    }
    last = f;
  }
  if (last == none) {
    fail("no frame shows both of the performer's shoulders with a confidence of {} or more",
         seen_weight / 2);
  }
  std::fill(fit.poses.begin() + last + 1, fit.poses.end(), fit.poses[last]);
}

void find_losses(Fit& fit) {
  constexpr float shortest_loss_s = 0.4f;
  std::vector<bool> empty(fit.frame_count());
  for (int f = 0; f < fit.frame_count(); ++f) {
    empty[f] = std::ranges::none_of(fit.footage, [&](const Footage& it) {
      return std::ranges::any_of(limb_marks,
                                 [&](Mark m) { return it.frames[f][m].confidence > 0; });
    });
  }
  fit.moments.resize(empty.size());
  for (const Run& run : find_runs(empty, 0, frames_in(shortest_loss_s, fit.fps))) {
    for (int f = run.begin; f < run.end; ++f) fit.moments[f].lost = true;
  }
}

}  // namespace

Fit first_guess(std::span<const View> views, std::vector<Footage> footage,
                std::optional<float> height_m, Warnings& warnings) {
  Fit fit{.fps = views[0].fps, .footage = std::move(footage)};
  Figures figures;
  Vec3 up = axis_y;
  if (views[0].depth == Depth::world) {
    figures = given_figures(steadied(fit.footage[0]));
    fit.footage[0].metres_per_pixel.resize(figures.size());
    fit.size_is_measured = fit.up_is_known = true;
  } else {
    figures = place_cameras(fit, views, height_m);
    const Camera& first = fit.setting.cameras[0];
    up = rough_up(figures, conjugate(first.from_world.rotation) * -axis_y, warnings);
    // A calibration's board mostly lay on the floor or hung on a wall.
    fit.up_is_known = first.is_known && views[0].calibration->from_world.rotation != Quat() &&
                      angle_between(up, nearest_axis(up)) < radians(views.size() > 1 ? 12 : 20);
    if (fit.up_is_known) up = nearest_axis(up);
  }
  if (fit.size_is_measured) {
    const float size = size_of(figures).value_or(1);
    if (!(size > 0.2f && size < 3)) {
      fail("the performer would be {:.2f} m tall; check the unit of the points or the cameras",
           size * standard_height_m);
    }
    fit.setting.build.values[0] = size;
  }
  for (Footage& it : fit.footage) measure_noise(it);
  guess_poses(fit, figures, up);

  Vec3 centre(0);
  for (const BodyPose& pose : fit.poses)
    centre += pose.place / static_cast<float>(fit.frame_count());
  find_losses(fit);
  const Quat upright = turn_between(up, axis_y);
  move_world(fit, {upright * -centre, upright});
  fit.setting.floor = {};
  return fit;
}

}  // namespace ossa::mocap::solver

#include "ossa/mocap/solve/lift.h"
#include "ossa/mocap/solve/terms.h"
#include "ossa/motion/signal.h"

namespace ossa::mocap::solver {
namespace {

using enum Mark;

/// A left landmark that is fitted, and the error that persists in it, against a wrist's.
struct Target {
  Mark mark;
  float error;
};

constexpr std::array<Target, 13> targets{{{nose, 0.8f},
                                          {left_eye, 0.8f},
                                          {left_ear, 1},
                                          {left_shoulder, 1.2f},
                                          {left_elbow, 1},
                                          {left_wrist, 1},
                                          {left_pinky, 2},
                                          {left_index, 2},
                                          {left_hip, 1.5f},
                                          {left_knee, 1},
                                          {left_ankle, 1},
                                          {left_heel, 1.3f},
                                          {left_toe, 1.3f}}};

/// Relative points are fitted as bones: an estimator that misjudges an elbow's depth takes the
/// wrist along with it.
struct Segment {
  Mark from, to;
  float error;
};

constexpr std::array<Segment, 14> segments{{{right_hip, left_hip, 0.6f},
                                            {right_shoulder, left_shoulder, 0.8f},
                                            {right_ear, left_ear, 0.6f},
                                            {left_hip, left_shoulder, 1.4f},
                                            {left_shoulder, left_ear, 1.6f},
                                            {left_ear, nose, 0.8f},
                                            {left_shoulder, left_elbow, 1},
                                            {left_elbow, left_wrist, 1},
                                            {left_wrist, left_index, 0.8f},
                                            {left_pinky, left_index, 0.6f},
                                            {left_hip, left_knee, 1},
                                            {left_knee, left_ankle, 1},
                                            {left_ankle, left_toe, 1},
                                            {left_heel, left_toe, 1}}};

Mat3 diagonal(Vec3 v) { return {v.x * axis_x, v.y * axis_y, v.z * axis_z}; }

template <class Visit>
void each_target(const Sighting& seen, const Visit& visit) {
  for (const auto [left, error] : targets) {
    if (seen[left].confidence > 0) visit(left, error);
    if (left != nose && seen[opposite(left)].confidence > 0) visit(opposite(left), error);
  }
}

void add_measured(const Instant& now, const Footage& footage, Objective& objective) {
  const Sighting& seen = footage.frames[now.frame];
  const float noise_m = length(footage.point_noise_m) / std::sqrt(3.0f);
  each_target(seen, [&](Mark mark, float error) {
    objective.add(now[site(mark)], 1).minus(seen[mark].point);
    objective.times(1 / std::hypot(0.01f * error, noise_m));
    objective.cost(seen[mark].confidence, 2 * now.pass.outlier_sigmas);
  });
}

void add_pixels(const Instant& now, int view, Objective& objective) {
  constexpr float nearest_m = 0.2f;
  const Footage& footage = now.fit.footage[view];
  const Sighting& seen = footage.frames[now.frame];
  const Camera& camera = now.fit.setting.cameras[view];
  const Mat3 turn = mat3_cast(camera.from_world.rotation);
  const Mat3 pan = mat3_cast(now.fit.pans[view][now.frame]);
  const Vec3 pan_vector = to_rotation_vector(now.fit.pans[view][now.frame]);
  const Vec3 place = camera.from_world.translation;
  each_target(seen, [&](Mark mark, float error) {
    objective.add(now[site(mark)], 1);
    if (camera.delay_s && now.past > 0) {
      const Vec3 velocity = (now[site(mark)].at - now.before(site(mark), 1).at) * now.fit.fps;
      objective.minus(-*camera.delay_s * velocity);
      objective.varies(shared::of_camera(view, shared::delay), velocity);
    }
    const Vec3 turned = objective.times(turn).value();
    for (int k = 0; k < 3; ++k) {
      objective.varies(shared::of_camera(view, shared::turn + k), cross(Mat3(1)[k], turned));
      objective.varies(shared::of_camera(view, shared::place + k), Mat3(1)[k]);
    }
    // A longer lens also steps back, so that the performer keeps their size and place.
    const int zoom = shared::of_camera(view, shared::focal);
    objective.varies(zoom, place.z * axis_z - cross(pan_vector, turned + place));
    const Vec3 p = pan * (turned + place);
    const float z = std::max(p.z, nearest_m);
    const float per_pixel =
        footage.metres_per_pixel[now.frame] / std::hypot(0.015f * error, footage.pixel_noise_m);
    const float gain = per_pixel * camera.focal / z;
    const Vec3 image(gain * p.x, gain * p.y, 0);
    objective.becomes(image, Mat3(gain * axis_x, gain * axis_y, -image / z) * pan);
    objective.varies(zoom, image).minus(Vec3(per_pixel * seen[mark].pixel, 0));
    objective.cost(seen[mark].confidence, now.pass.outlier_sigmas);
  });
}

/// From the world's axes to those of the relative points, before their lean.
Mat3 turn_to_ray(const Fit& fit, int view, int frame, Vec3 ray) {
  return mat3_cast(from_rotation_vector(-fit.setting.cameras[view].parallax * ray) *
                   fit.camera_at(view, frame).rotation);
}

void add_depths(const Instant& now, int view, Objective& objective) {
  const Footage& footage = now.fit.footage[view];
  const Sighting& seen = footage.frames[now.frame];
  const Camera& camera = now.fit.setting.cameras[view];
  const Vec3 ray = to_rotation_vector(turn_to_performer(seen, camera.focal));
  const Mat3 to_ray = turn_to_ray(now.fit, view, now.frame, ray);
  const Mat3 tip = mat3_cast(turn_about(axis_x, camera.lean_rad));
  const Mat3 camera_axes = tip * to_ray * mat3_cast(conjugate(camera.from_world.rotation));
  const auto unknown = [&](int index) { return shared::of_camera(view, index); };
  const Vec3 lasting_m = Vec3(footage.point_bias_m) * (now.fit.footage.size() > 1 ? 2.0f : 1);
  const auto add_segment = [&](Mark from, Mark to, float error) {
    const float weight = std::min(seen[from].confidence, seen[to].confidence);
    if (weight == 0) return;
    objective.add(now[site(to)], 1).add(now[site(from)], -1);
    const Vec3 span = objective.times(camera.point_scale * tip * to_ray).value();
    for (int k = 0; k < 3; ++k)
      objective.varies(unknown(shared::turn + k), cross(camera_axes[k], span));
    objective.varies(unknown(shared::point_scale), span);
    objective.varies(unknown(shared::lean), cross(axis_x, span));
    objective.varies(unknown(shared::parallax), cross(span, ray));
    objective.varies(unknown(shared::focal), camera.parallax * cross(ray, span));
    const Vec3 noise_m = footage.point_noise_m, bias_m = error * lasting_m;
    objective.minus(seen[to].point - seen[from].point);
    objective.times(diagonal(inversesqrt(bias_m * bias_m + 2.0f * noise_m * noise_m)));
    objective.cost(weight, now.pass.outlier_sigmas);
  };
  for (const auto [from, to, error] : segments) {
    add_segment(from, to, error);
    if (from != opposite(to)) add_segment(opposite(from), opposite(to), error);
  }
}

/// A hand that was seen close up gives the direction of its palm, along it and across it.
void add_palms(const Instant& now, int view, Objective& objective) {
  constexpr float error_rad = radians(12);
  constexpr int wrist = 0, index_base = 5, little_base = 17;
  const Sighting& seen = now.fit.footage[view].frames[now.frame];
  Quat to_world;
  if (!now.fit.setting.cameras.empty()) {
    const Camera& camera = now.fit.setting.cameras[view];
    to_world = conjugate(now.fit.camera_at(view, now.frame).rotation) *
               slerp(Quat(), turn_to_performer(seen, camera.focal), camera.parallax);
  }
  for (const Side side : both_sides) {
    const std::optional<HandSighting>& hand = seen.hands[static_cast<int>(side)];
    if (!hand) continue;
    const auto aim = [&](Mark from, Mark to, int hand_from, int hand_to) {
      const Point &a = now[site(side, from)], &b = now[site(side, to)];
      const Vec3 seen_span = hand->marks[hand_to].point - hand->marks[hand_from].point;
      const float gain = 1 / distance(a.at, b.at);
      objective.add_moving(b, gain, 0).add_moving(a, -gain, 0).minus(to_world * unit(seen_span));
      objective.times(1 / error_rad).cost(hand->confidence, now.pass.outlier_sigmas);
    };
    aim(left_wrist, left_index, wrist, index_base);
    aim(left_wrist, left_pinky, wrist, little_base);
    aim(left_pinky, left_index, little_base, index_base);
  }
}

}  // namespace

void judge_points(Fit& fit) {
  // The fit leans on the points, so what is left between them is only part of their error.
  constexpr float error_per_miss = 2, least_m = 0.015f, most_m = 0.06f;
  const std::vector<Places> places = all_places(fit);
  const int spell = frames_in(0.3f, fit.fps);
  for (int view = 0; view < std::ssize(fit.setting.cameras); ++view) {
    Footage& footage = fit.footage[view];
    const Camera& camera = fit.setting.cameras[view];
    if (footage.depth != Depth::relative) continue;
    const Mat3 tip = camera.point_scale * mat3_cast(turn_about(axis_x, camera.lean_rad));
    std::vector<float> squares;
    for (int begin = 0; begin + spell <= fit.frame_count(); begin += spell) {
      for (std::size_t i = 0; i < limb_marks.size(); ++i) {
        if (i % 6 < 2) continue;  // A shoulder or a hip ends no limb's bone.
        const Mark from = limb_marks[i - 2], to = limb_marks[i];
        Vec3 sum(0);
        int count = 0;
        for (int f = begin; f < begin + spell; ++f) {
          const Sighting& seen = footage.frames[f];
          if (std::min(seen[from].confidence, seen[to].confidence) < seen_weight) continue;
          const Vec3 ray = to_rotation_vector(turn_to_performer(seen, camera.focal));
          sum +=
              tip * turn_to_ray(fit, view, f, ray) * (places[f][site(to)] - places[f][site(from)]) -
              (seen[to].point - seen[from].point);
          ++count;
        }
        if (2 * count < spell) continue;
        const Vec3 noise = footage.point_noise_m;
        squares.push_back((dot(sum, sum) / count - 2 * dot(noise, noise)) / (3 * count));
      }
    }
    if (squares.empty()) continue;
    const float miss_m = std::sqrt(std::max(percentile(squares, 0.65f), 0.0f));
    footage.point_bias_m = std::clamp(error_per_miss * miss_m, least_m, most_m);
  }
}

void add_sightings(const Instant& now, Objective& objective) {
  for (int view = 0; view < std::ssize(now.fit.footage); ++view) {
    const Footage& footage = now.fit.footage[view];
    if (footage.depth == Depth::world) add_measured(now, footage, objective);
    if (footage.depth != Depth::world) add_pixels(now, view, objective);
    if (footage.depth == Depth::relative) add_depths(now, view, objective);
    add_palms(now, view, objective);
  }
}

}  // namespace ossa::mocap::solver

#include "ossa/mocap/solve/fit.h"

namespace ossa::mocap::solver {

void follow_pans(Fit& fit) {
  // Shifts that never add up to this share of the focal length are a still camera's noise.
  constexpr float least_pan = 0.004f;
  fit.pans.assign(fit.setting.cameras.size(), {});
  for (std::size_t v = 0; v < fit.pans.size(); ++v) {
    const Camera& camera = fit.setting.cameras[v];
    const std::vector<Sighting>& frames = fit.footage[v].frames;
    const int count = static_cast<int>(frames.size()), radius = frames_in(0.5f, fit.fps);
    std::vector<Vec2> drift(count);
    for (int f = 1; f < count; ++f) drift[f] = drift[f - 1] + frames[f].camera_shift;
    Quat pan;
    for (int f = 0; f < count; ++f) {
      const float nearby = distance(drift[f], drift[std::max(f - radius, 0)]) +
                           distance(drift[f], drift[std::min(f + radius, count - 1)]);
      if (f > 0 && !camera.is_known && nearby > least_pan * camera.usual_focal) {
        pan = normalize(turn_between(axis_z, Vec3(frames[f].camera_shift, camera.focal)) * pan);
      }
      fit.pans[v].push_back(pan);
    }
  }
}

void move_world(Fit& fit, const Transform& change) {
  for (BodyPose& pose : fit.poses) {
    pose.place = transform_point(change, pose.place);
    pose.turn = normalize(change.rotation * pose.turn);
  }
  const Transform back{local_point(change, Vec3(0)), conjugate(change.rotation)};
  for (Camera& camera : fit.setting.cameras) camera.from_world = camera.from_world * back;
  for (Footage& footage : fit.footage) {
    if (footage.depth != Depth::world) continue;
    for (Sighting& seen : footage.frames) {
      for (Landmark& mark : seen.marks) mark.point = transform_point(change, mark.point);
      for (std::optional<HandSighting>& hand : seen.hands) {
        if (!hand) continue;
        for (Landmark& mark : hand->marks) mark.point = change.rotation * mark.point;
      }
    }
  }
  Floor& floor = fit.setting.floor;
  floor.up = change.rotation * floor.up;
  floor.level_m += dot(floor.up, change.translation);
}

std::vector<Places> all_places(const Fit& fit) {
  std::vector<Places> places;
  places.reserve(fit.poses.size());
  for (const BodyPose& pose : fit.poses) places.push_back(pose_places(pose, fit.setting.build));
  return places;
}

}  // namespace ossa::mocap::solver

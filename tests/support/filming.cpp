#include "support/filming.h"

#include "ossa/body/mannequin.h"
#include "ossa/humanoid/presets.h"
#include "ossa/model/pose.h"
#include "ossa/motion/procedural.h"
#include "support/rigs.h"

namespace ossa::mocap {
namespace {

struct Marker {
  Mark left;
  Role role;
  Vec3 offset{0};  ///< In the T-pose.
};

constexpr std::array<Marker, 17> markers{{
    {Mark::nose, Role::head, {0, 0.05f, 0.11f}},
    {Mark::left_eye_inner, Role::head, {0.02f, 0.08f, 0.09f}},
    {Mark::left_eye, Role::head, {0.03f, 0.08f, 0.09f}},
    {Mark::left_eye_outer, Role::head, {0.04f, 0.08f, 0.08f}},
    {Mark::left_ear, Role::head, {0.08f, 0.06f, 0}},
    {Mark::left_mouth, Role::head, {0.02f, 0.01f, 0.09f}},
    {Mark::left_shoulder, Role::left_upper_arm},
    {Mark::left_elbow, Role::left_lower_arm},
    {Mark::left_wrist, Role::left_hand},
    {Mark::left_pinky, Role::left_hand, {0.09f, 0, -0.03f}},
    {Mark::left_index, Role::left_hand, {0.1f, 0, 0.03f}},
    {Mark::left_thumb, Role::left_hand, {0.06f, -0.02f, 0.04f}},
    {Mark::left_hip, Role::left_upper_leg},
    {Mark::left_knee, Role::left_lower_leg},
    {Mark::left_ankle, Role::left_foot},
    {Mark::left_heel, Role::left_foot, {0, -0.06f, -0.05f}},
    {Mark::left_toe, Role::left_foot, {0, -0.065f, 0.15f}},
}};

const Scene& mannequin() {
  static const Scene scene = make_mannequin();
  return scene;
}

const std::vector<Transform>& t_pose() {
  static const Scene preset = preset_skeleton(SkeletonFamily::unreal);
  static const std::vector<Transform> world = world_transforms(preset, rest_pose(preset).local);
  return world;
}

Marks marks_of(std::span<const Transform> world) {
  Marks marks;
  for (const auto& [left, role, offset] : markers) {
    for (const Side side : both_sides) {
      const NodeIndex node = (*mannequin().declared_roles)[on(side, role)];
      const Quat turn = world[node].rotation * conjugate(t_pose()[node].rotation);
      marks[static_cast<int>(side == Side::left ? left : opposite(left))] =
          world[node].translation + turn * (offset * Vec3(sign_of(side), 1, 1));
    }
  }
  return marks;
}

Vec3 hips_of(const Marks& marks) {
  return mix(marks[static_cast<int>(Mark::left_hip)], marks[static_cast<int>(Mark::right_hip)],
             0.5f);
}

}  // namespace

Performance acted(std::string_view clip, float duration_s) {
  const Clip played = procedural_clip(clip).value();
  const auto marks_at = [&](float time_s) {
    return marks_of(world_transforms(mannequin(), pose_at(mannequin(), played, time_s)));
  };
  const float cycle_s = time_range(played).duration_s();
  const Vec3 stride = hips_of(marks_at(cycle_s)) - hips_of(marks_at(0));
  Performance performance;
  for (int f = 0; f < std::lround(30 * duration_s); ++f) {
    const float cycles = std::floor(f / 30.0f / cycle_s);
    for (Vec3& at : performance.emplace_back(marks_at(f / 30.0f - cycles * cycle_s))) {
      at += cycles * stride;
    }
  }
  return performance;
}

Marks t_posed() { return marks_of(t_pose()); }

Calibration camera_of(const Performance& performance, const Shot& shot) {
  const Vec3 middle = mix(hips_of(performance.front()), hips_of(performance.back()), 0.5f);
  const Vec3 eye = horizontal(middle) + turn_about(axis_y, radians(shot.azimuth_deg)) *
                                            Vec3(0, shot.height_m, shot.distance_m);
  const Quat turn = turn_about(axis_z, radians(shot.roll_deg)) *
                    turn_between(middle - eye, -axis_y, axis_z, axis_y);
  return {.focal = Vec2(shot.focal), .centre = {960, 540}, .from_world = {turn * -eye, turn}};
}

View filmed(const Performance& performance, const Shot& shot) {
  const Calibration camera = camera_of(performance, shot);
  std::mt19937 random = seeded(shot.seed);
  const auto noise = [&](Vec3 sigma) {
    for (int k = 0; k < 3; ++k) {
      float sum = 0;
      for (int i = 0; i < 3; ++i) sum += random_between(random, -1, 1);
      sigma[k] *= shot.noise * sum;
    }
    return sigma;
  };
  View view{.source = "shot", .width = 1920, .height = 1080, .depth = shot.depth};
  for (const Marks& marks : performance) {
    Sighting& seen = view.frames.emplace_back(Sighting{.confidence = 1});
    const Vec3 hips = transform_point(camera.from_world, hips_of(marks));
    for (int m = 0; m < mark_count; ++m) {
      Landmark& mark = seen.marks[m];
      mark.confidence = 1;
      if (shot.depth == Depth::world) {
        mark.point = marks[m] + noise(Vec3(0.005f));
        continue;
      }
      const Vec3 p = transform_point(camera.from_world, marks[m]);
      mark.pixel = camera.centre + shot.focal * Vec2(p) / p.z + Vec2(noise(Vec3(2)));
      if (shot.depth == Depth::none) continue;
      mark.point = turn_between(hips, axis_z) * (p - hips) * Vec3(1, -1, -1) +
                   noise({0.015f, 0.015f, 0.03f});
    }
  }
  return view;
}

}  // namespace ossa::mocap

#include "support/stick_corpus.h"

#include "ossa/corpus/shoot/flesh.h"
#include "ossa/corpus/shoot/solids.h"

namespace ossa::corpus {
namespace {

constexpr Vec3 hips{0, 0.95f, 0};

Vec3 offset_from_parent(Role role) {
  const Vec3 mirror(side_of(role) == Side::right ? -1 : 1, 1, 1);
  switch (on(Side::left, role)) {
    case Role::left_shoulder:
      return mirror * Vec3(0.05f, 0.03f, 0);
    case Role::left_upper_arm:
      return mirror * Vec3(0.15f, 0, 0);
    case Role::left_lower_arm:
    case Role::left_hand:
      return mirror * Vec3(0.28f, 0, 0);
    case Role::left_upper_leg:
      return mirror * Vec3(0.12f, -0.03f, 0);
    case Role::left_lower_leg:
    case Role::left_foot:
      return {0, -0.42f, 0};
    case Role::left_toes:
      return mirror * Vec3(0.12f, 0, 0);
    default:
      return side_of(role) ? mirror * Vec3(0.03f, 0, 0) : Vec3(0, 0.14f, 0);
  }
}

ByJoint<Vec3> joints_from(Vec3 root) {
  ByJoint<Vec3> joints{root};
  for (int j = 1; j < joint_count; ++j) {
    joints[j] = joints[joint_parents[j]] + offset_from_parent(joint_roles[j]);
  }
  return joints;
}

void add_lump(Figure& figure, Vec3 from, Vec3 to, Part part) {
  const Figure lump = solid_figure({.solid = Solid::box,
                                    .position = (from + to) / 2.0f,
                                    .half_size = abs(to - from) / 2.0f + 0.04f});
  const VertexIndex first = figure.positions.size();
  figure.positions.insert(figure.positions.end(), lump.positions.begin(), lump.positions.end());
  figure.normals.insert(figure.normals.end(), lump.normals.begin(), lump.normals.end());
  for (const auto [a, b, c] : lump.triangles)
    figure.triangles.push_back({first + a, first + b, first + c});
  figure.parts.resize(figure.triangles.size(), part);
}

CameraRow camera_at(Id id, Id scene, Vec3 position) {
  const Quat rotation = turn_between(axis_z, axis_y, hips - position, -axis_y);
  return {id, scene, 160, 120, {190, 180}, {83.5f, 58.25f}, position, rotation};
}

}  // namespace

Plan stick_plan(int scenes) {
  Plan plan;
  plan.sources = {
      {.kind = SourceKind::program, .seed = 7}, {.id = 1, .kind = SourceKind::body}, {.id = 2}};
  plan.identities = {{.stature_m = 1.7f, .joints = joints_from(hips)}};
  plan.poses = {{.source = 2}};
  const auto next_id = [](const auto& rows) { return static_cast<Id>(rows.size()); };
  for (Id scene = 0; scene < scenes; ++scene) {
    plan.scenes.push_back(
        {.id = scene, .zenith_color = {0.1f, 0.2f, 0.6f}, .horizon_color = Vec3(0.7f)});
    plan.people.push_back({next_id(plan.people), scene, 0, 0, hips});
    if (scene % 2 == 1) {
      plan.people.push_back({next_id(plan.people), scene, 0, 0, hips + Vec3(-0.6f, 0, -0.7f)});
    }
    for (const Vec3 position : {Vec3(0.02f * scene, 1.1f, 3.5f), Vec3(-0.9f, 3.5f, -3.5f)}) {
      plan.cameras.push_back(camera_at(next_id(plan.cameras), scene, position));
    }
    plan.lights.push_back({next_id(plan.lights), scene, LightKind::sky, axis_y, Vec3(0.3f)});
    plan.lights.push_back(
        {next_id(plan.lights), scene, LightKind::sun, unit({1, 1, 0}), Vec3(0.7f), 0.02f});
  }
  return plan;
}

Figure stick_figure(const PersonRow& person) {
  Figure figure{.joints = joints_from(person.position)};
  for (int j = 1; j < joint_count; ++j) {
    const int parent = joint_parents[j];
    add_lump(figure, figure.joints[parent], figure.joints[j], part_of(joint_roles[parent]));
  }
  const Vec3 head = figure.joints[joint_of(Role::head)];
  add_lump(figure, head - Vec3(0.04f, 0, 0.04f), head + Vec3(0.04f, 0.1f, 0.04f), Part::head);
  for (int k = 0; k < keypoint_count; ++k) {
    const int joint = joint_of_keypoint(k);
    figure.keypoints[k] = joint == none ? head + Vec3(0, 0.05f, 0.08f) : figure.joints[joint];
  }
  return figure;
}

}  // namespace ossa::corpus

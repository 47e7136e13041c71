#include "ossa/perform/scene/recording.h"

#include "ossa/model/skin_points.h"

namespace ossa::perform {
namespace {

struct BodyJoint {
  NodeIndex node = none;
  float scale = 1;  ///< Of its parent's space.
  bool carries_skin = false;
  bool is_head = false;
};

std::vector<BodyJoint> body_joints(const Repertoire& repertoire) {
  const Scene& scene = repertoire.scene;
  const Humanoid& body = repertoire.body;
  const Pose rest = rest_pose(scene).local;
  std::vector<bool> carries(scene.nodes.size());
  for (const SkinPoint& point : skin_points(scene, world_matrices(scene, rest))) {
    for (NodeIndex n = point.owner; n != none && !carries[n]; n = scene.nodes[n].parent) {
      carries[n] = true;
    }
  }
  const auto is_among = [](const auto& nodes, NodeIndex node) {
    return std::ranges::count(nodes, node) > 0;
  };
  const std::array face{body[Role::jaw], body[Role::left_eye], body[Role::right_eye]};
  const std::vector<Transform> world = world_transforms(scene, rest);
  std::vector<BodyJoint> joints;
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const bool is_head = n == body[Role::head] || is_among(body.neck, n);
    if (is_among(face, n) ||
        !(is_head || is_among(body.roles.values, n) || is_among(body.spine, n))) {
      continue;
    }
    const NodeIndex parent = scene.nodes[n].parent;
    joints.push_back(
        {n, parent == none ? 1 : std::abs(world[parent].scale.y), carries[n], is_head});
  }
  return joints;
}

BodyChange measure_change(std::span<const BodyJoint> joints, const RecordedFrame& before,
                          const RecordedFrame& now, float fps) {
  constexpr float least_rad_s = radians(0.2f), least_m_s = 0.0005f;
  BodyChange change{.root_travel_m =
                        distance(before.placement.translation, now.placement.translation)};
  for (const BodyJoint& joint : joints) {
    const Transform &from = before.local[joint.node], &to = now.local[joint.node];
    const float turned =
        from.rotation == to.rotation ? 0 : angle_between(from.rotation, to.rotation);
    const float shifted = joint.scale * distance(from.translation, to.translation);
    change.rotation_rad = std::max(change.rotation_rad, turned);
    change.translation_m = std::max(change.translation_m, shifted);
    if (joint.carries_skin && !joint.is_head) change.seen_rad = std::max(change.seen_rad, turned);
    if (turned * fps < least_rad_s && shifted * fps < least_m_s) continue;
    ++change.joints_moved;
    change.reached_skin |= joint.carries_skin;
  }
  return change;
}

/// Gives a curve to `add` unless every value is the resting one. One that holds has two keys.
template <class T, class Add>
void key(const Shared<float>& times, std::vector<T> values, T rest, const Add& add) {
  if (std::ranges::count(values, values.front()) < std::ssize(values)) return add(times, values);
  if (values.front() == rest) return;
  values.resize(2, values.front());
  add(Shared<float>{times.front(), times.back()}, values);
}

std::vector<Contact> list_contacts(const Recording& recording) {
  std::vector<Contact> contacts;
  for (const Side side : both_sides) {
    bool was_planted = false;
    for (std::size_t f = 0; f < recording.frames.size(); ++f) {
      const bool planted = recording.frames[f].decision.planted[static_cast<int>(side)];
      if (planted && !was_planted) contacts.push_back({leg(side).end, recording.time_of(f)});
      if (planted) contacts.back().end_s = recording.time_of(f);
      was_planted = planted;
    }
  }
  std::erase_if(contacts, [](const Contact& it) { return it.start_s == it.end_s; });
  std::ranges::stable_sort(contacts, {}, &Contact::start_s);
  return contacts;
}

}  // namespace

std::vector<Recording> record_stage(Stage& stage, int frames, float fps) {
  std::vector<Recording> recordings;
  for (const Player& player : stage.cast())
    recordings.push_back({player.name, player.repertoire, fps});
  for (int f = 0; f < frames; ++f) {
    const double time_s = std::min<double>(f / static_cast<double>(fps), longest_scene_s);
    stage.seek(time_s);
    for (int i = 0; i < std::ssize(recordings); ++i) {
      const Performer& it = stage.performer(i);
      const Cue cue = stage.cue_at(i, time_s);
      recordings[i].frames.push_back({it.placement(),
                                      {it.local().begin(), it.local().end()},
                                      {it.morph_weights().begin(), it.morph_weights().end()},
                                      it.decision(),
                                      cue.speaking,
                                      cue.listening,
                                      cue.face.mouth});
    }
  }
  for (Recording& recording : recordings) {
    const std::vector<BodyJoint> joints = body_joints(*recording.repertoire);
    std::vector<RecordedFrame>& all = recording.frames;
    for (int f = 1; f < frames; ++f)
      all[f].change = measure_change(joints, all[f - 1], all[f], fps);
    if (frames > 1) all[0].change = all[1].change;
  }
  return recordings;
}

Clip recorded_clip(const Recording& recording) {
  const Scene& scene = recording.repertoire->scene;
  std::vector<float> seconds(recording.frames.size());
  for (std::size_t f = 0; f < seconds.size(); ++f) seconds[f] = recording.time_of(f);
  const Shared<float> times = std::move(seconds);
  const auto series = [&](const auto& value_of) {
    std::vector<decltype(value_of(recording.frames[0]))> values(recording.frames.size());
    std::ranges::transform(recording.frames, values.begin(), value_of);
    return values;
  };

  Clip clip{.name = recording.name, .contacts = list_contacts(recording)};
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    const auto add = [&]<class T>(Property property, T Transform::* field, auto make_curve) {
      key(times, series([&](const RecordedFrame& it) { return it.local[n].*field; }),
          scene.nodes[n].rest.*field, [&](const Shared<float>& at, const std::vector<T>& values) {
            clip.channels.push_back({n, property, make_curve(at, values)});
          });
    };
    add(Property::translation, &Transform::translation, vector_curve);
    add(Property::rotation, &Transform::rotation, rotation_curve);
    add(Property::scale, &Transform::scale, vector_curve);
  }
  for (MorphIndex m = 0; m < std::ssize(scene.morphs); ++m) {
    key(times, series([&](const RecordedFrame& it) { return it.morph_weights[m]; }),
        scene.morphs[m].rest_weight,
        [&](const Shared<float>& at, const std::vector<float>& values) {
          clip.morph_channels.push_back({m, {Interpolation::linear, at, values}});
        });
  }
  return clip;
}

}  // namespace ossa::perform

#include "ossa/check/clip_faults.h"
#include "ossa/check/each_check.h"
#include "ossa/humanoid/anatomy.h"
#include "ossa/humanoid/find.h"
#include "ossa/humanoid/stance.h"

namespace ossa::checks {
namespace {

/// The joints whose faults show: a body's main ones, or any that move an animal's skin; and all
/// above them. Fingers, eyes and props snap by design.
std::vector<JointTrack> joints_to_track(const Subject& subject) {
  const Scene& scene = subject.scene;
  std::vector<bool> wanted(scene.nodes.size());
  std::vector<bool> is_free(scene.nodes.size());
  if (subject.body) {
    for (const Role role : all_roles) {
      if (is_core(role) && subject.body->has(role)) wanted[(*subject.body)[role]] = true;
    }
    const Linkage linkage = find_linkage(scene, *subject.body, subject.bind);
    for (std::size_t n = 0; n < is_free.size(); ++n) is_free[n] = linkage.pins[n].node != none;
  }
  const NodeIndex centre = centre_joint(subject);
  std::vector<JointTrack> tracks;
  for (NodeIndex n = std::ssize(scene.nodes) - 1; n >= 0; --n) {
    const Node& node = scene.nodes[n];
    const bool shows = subject.rest.points.empty() || subject.moves_skin[n];
    const bool is_keyed = !node.is_socket && node.drive.kind == Drive::Kind::keys;
    if (!wanted[n] && (subject.body || !shows || !is_keyed || node.skin != none)) continue;
    const bool travels = is_free[n] || node.parent == none || n == centre ||
                         descends_from(scene, centre, n) ||
                         (node.parent != centre && descends_from(scene, centre, node.parent) &&
                          !subject.has_skin[node.parent]);
    tracks.push_back({n, travels});
    if (node.parent == none) continue;
    wanted[node.parent] = true;
    if (is_free[n] && !descends_from(scene, node.parent, centre)) is_free[node.parent] = true;
  }
  std::ranges::reverse(tracks);
  return tracks;
}

class ClipFaultWatcher : public ClipWatcher {
 public:
  ClipFaultWatcher(const Subject& subject, const PlayedClip& played,
                   const std::vector<JointTrack>& joints)
      : clip_{subject, played, joints, std::vector<Vec3>(played.frames)},
        centre_(centre_joint(subject)) {
    for (JointTrack& track : clip_.tracks) {
      track.rotations.resize(played.frames);
      track.offsets.resize(played.frames);
    }
  }

  void see(const PosedFrame& frame) override {
    const Subject& subject = clip_.subject;
    for (JointTrack& track : clip_.tracks) {
      const NodeIndex parent = subject.scene.nodes[track.node].parent;
      const Transform& local = frame.local[track.node];
      track.rotations[frame.index] = local.rotation;
      track.offsets[frame.index] =
          local.translation * (parent == none ? Vec3(1) : frame.world[parent].scale);
    }
    clip_.centres[frame.index] =
        subject.body ? pelvis_centre(*subject.body, frame.world) : frame.world[centre_].translation;
  }

  ClipFindings judge() override {
    ClipFindings found{.samples = clip_.tracks.size() * clip_.played.frames};
    find_bad_keys(found);
    find_no_effect(found);
    skip_stance(found);
    if (!find_wrong_units(clip_, found)) {
      find_changing_bones(clip_, found);
      find_axis_offset(clip_, found);
    }
    find_breaks(clip_, found);
    return found;
  }

 private:
  void find_bad_keys(ClipFindings& found) const {
    constexpr Measure not_a_number{"nan", any_fails, "keys", "clip",
                                   "delete those keys, and export the clip again"};
    const PlayedClip& played = clip_.played;
    for (const BadKey& key : clip_.subject.options.bad_keys) {
      if (key.clip != played.index) continue;
      const int frame = std::lround((key.time_s - played.start_s) / played.step_s);
      const std::string what = fmt::format("{} key{} NaN, infinite or no rotation", key.count,
                                           key.count == 1 ? " is" : "s are");
      found.places.push_back(clip_.place(not_a_number, key.count, what, key.node, frame));
    }
  }

  void find_no_effect(ClipFindings& found) const {
    constexpr Measure idle{"no_effect", any_fails, "clips", "clip",
                           "it was made for another skeleton; put it on this one with `ossa make`"};
    const Subject& subject = clip_.subject;
    const Clip& clip = clip_.played.clip;
    const bool has_effect =
        std::ranges::any_of(clip.channels,
                            [&](const NodeChannel& it) { return subject.moves_skin[it.node]; }) ||
        !clip.morph_channels.empty() || !clip.carried_channels.empty();
    if (has_effect || subject.skinned_count == 0) return;
    const NodeIndex keyed = clip.channels.empty() ? none : clip.channels.front().node;
    found.places.push_back(clip_.place(idle, 1, "the clip moves no skinned joint", keyed, 0));
  }

  void skip_stance(ClipFindings& found) {
    constexpr Measure stance{"stance", any_fails, "frames", "clip",
                             "`ossa make` replaces it; or cut it off with --trim"};
    const Subject& subject = clip_.subject;
    const PlayedClip& played = clip_.played;
    if (!subject.body) return;
    const float start_s = motion_start_s(subject.scene, *subject.body, played.clip);
    clip_.first =
        std::min<int>(std::lround((start_s - played.start_s) / played.step_s), played.frames - 1);
    if (clip_.first == 0) return;
    found.places.push_back(only_warning(clip_.place(
        stance, clip_.first, "the clip starts with a jump out of a T-pose", centre_, 0)));
  }

  TrackedClip clip_;
  NodeIndex centre_;
};

}  // namespace

NodeIndex centre_joint(const Subject& subject) {
  if (subject.body) return (*subject.body)[Role::hips];
  const std::vector<Node>& nodes = subject.scene.nodes;
  for (NodeIndex n = 0; n < std::ssize(nodes); ++n) {
    if (nodes[n].kind == NodeKind::joint && subject.has_skin[n]) return n;
  }
  return 0;
}

MotionCheck watch_clip(const Subject& subject) {
  std::vector<JointTrack> joints = joints_to_track(subject);
  if (joints.empty()) return {unchecked("there are no joints")};
  return {{.series_label = "Pop, degrees", .series_limit = subject.limits().pop.fail},
          false,
          watchers<ClipFaultWatcher>(subject, std::move(joints))};
}

}  // namespace ossa::checks

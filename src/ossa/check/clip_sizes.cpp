#include "ossa/check/clip_faults.h"
#include "ossa/motion/signal.h"

namespace ossa::checks {
namespace {

// In the millimetres of a person with a leg of 850.
constexpr float shortest_bone_mm = 200;  ///< A shorter bone's change is judged against this.
constexpr float highest_hips_mm = 6000;  ///< No clip keeps the body this high throughout.
constexpr float fastest_mm_s = 40'000;   ///< Four times a sprinter's speed.
/// Inches taken for centimetres are the nearest mistake of unit.
constexpr float unit_factor = 2.2f;
/// Hips that never leave this share of their resting distance from their parent have shrunk to it.
constexpr float shrunk_share = 0.045f;

Vec3 rest_offset(const Subject& subject, NodeIndex node) {
  const Node& own = subject.scene.nodes[node];
  return own.rest.translation *
         (own.parent == none ? Vec3(1) : subject.rest.world[own.parent].scale);
}

/// How many times as long as at rest a typical bone is.
float bone_factor(const TrackedClip& clip) {
  std::vector<float> factors;
  for (const JointTrack& track : clip.tracks) {
    const float rest_m = length(rest_offset(clip.subject, track.node));
    if (track.travels || rest_m < 10 * clip.subject.mm) continue;
    factors.push_back(length(track.offsets[track.offsets.size() / 2]) / rest_m);
  }
  return factors.empty() ? 1 : percentile(std::move(factors), 0.5f);
}

bool has_shrunk_hips(const TrackedClip& clip) {
  const Subject& subject = clip.subject;
  const float rest_height = subject.rest.world[centre_joint(subject)].translation.y;
  if (!subject.body || rest_height < 400 * subject.mm) return false;
  // A body that sits on the floor has its hips near the origin too, but its feet are not under it.
  const NodeIndex ankle = subject.body->limb_ends[leg(Side::left).index()].node;
  if (position_on(subject, clip.played, ankle, clip.first)->y > -0.2f * rest_height) return false;
  const auto [low, high] = std::ranges::minmax(clip.centres, {}, &Vec3::y);
  if (high.y - low.y > shrunk_share * rest_height) return false;
  return std::ranges::any_of(clip.tracks, [&](const JointTrack& track) {
    const Vec3 rest = rest_offset(subject, track.node);
    const auto has_shrunk = [&](Vec3 offset) {
      const float share = dot(offset, rest) / dot(rest, rest);
      return share > 0 && share < shrunk_share;
    };
    return track.travels && length(rest) > 0.5f * rest_height &&
           std::ranges::all_of(track.offsets, has_shrunk);
  });
}

/// What shows that the positions are in another unit, or nothing.
std::string unit_evidence(const TrackedClip& clip) {
  const Subject& subject = clip.subject;
  if (const float factor = bone_factor(clip); factor > unit_factor || factor < 1 / unit_factor) {
    return fmt::format("the bones are {:.3g} times their length", factor);
  }
  const float rest_height = std::abs(subject.rest.world[centre_joint(subject)].translation.y);
  const float lowest = std::ranges::min(clip.centres, {}, &Vec3::y).y;
  if (lowest > rest_height + highest_hips_mm * subject.mm) {
    return fmt::format("the body stays {:.3g} m above the floor", lowest);
  }
  std::vector<float> speeds;
  for (std::size_t f = 1; f < clip.centres.size(); ++f) {
    speeds.push_back(distance(clip.centres[f - 1], clip.centres[f]) / clip.played.step_s);
  }
  if (const float speed = percentile(std::move(speeds), 0.5f); speed > fastest_mm_s * subject.mm) {
    return fmt::format("the body travels at {:.3g} m/s", speed);
  }
  return has_shrunk_hips(clip) ? "the hips stay at the origin" : "";
}

/// Animators shift the roots of limbs in place of a shoulder or hip that the rig lacks. Without
/// roles, no bone can be told from such a control.
bool may_move(const Subject& subject, NodeIndex node) {
  return !subject.body || std::ranges::any_of(all_limbs, [&](const Limb& limb) {
    return node == (*subject.body)[limb.upper];
  });
}

}  // namespace

bool find_wrong_units(const TrackedClip& clip, ClipFindings& found) {
  constexpr Measure units{
      "units", any_fails, "clips", "clip",
      "export the clip in the character's unit, or retarget it with `ossa make`"};
  const std::string evidence = unit_evidence(clip);
  if (evidence.empty()) return false;
  found.places.push_back(
      clip.place(units, 1, "wrong units: " + evidence, centre_joint(clip.subject), clip.first));
  return true;
}

void find_changing_bones(const TrackedClip& clip, ClipFindings& found) {
  const Subject& subject = clip.subject;
  const Measure stretch{"bone_length", subject.limits().bone_length, "%", "clip",
                        "unless the stretch is meant, remove the joint's position and scale keys"};
  std::optional<Place> worst;
  for (const JointTrack& track : clip.tracks) {
    if (track.travels) continue;
    const float rest_m = length(rest_offset(subject, track.node));
    const auto change_of = [&](Vec3 offset) { return std::abs(length(offset) - rest_m); };
    const auto furthest = std::ranges::max_element(track.offsets, {}, change_of);
    const float change =
        100 * change_of(*furthest) / std::max(rest_m, shortest_bone_mm * subject.mm);
    if (stretch.limit.judge(change) == Status::pass) continue;
    const std::string what =
        fmt::format("the bone that ends at {} {} by {:.0f} mm", subject.label(track.node),
                    length(*furthest) > rest_m ? "grows" : "shrinks", 1000 * change_of(*furthest));
    Place place = clip.place(stretch, change, what, track.node, furthest - track.offsets.begin());
    if (may_move(subject, track.node)) place = only_warning(std::move(place));
    if (!worst || std::tie(place.status, place.value) > std::tie(worst->status, worst->value)) {
      worst = std::move(place);
    }
  }
  if (worst) found.places.push_back(std::move(*worst));
}

}  // namespace ossa::checks

#include "ossa/perform/scene/checks.h"

#include "ossa/check/check.h"
#include "ossa/motion/footing.h"
#include "ossa/perform/live/rehearsed.h"

namespace ossa::perform {
namespace {

/// Asks `measure` for each recording's place, and counts as samples the frames that it says.
template <class Measure>
CheckResult check_each(std::span<const Recording> recordings, CheckResult result,
                       const Measure& measure) {
  for (int i = 0; i < std::ssize(recordings); ++i) {
    std::optional<Place> place = measure(recordings[i], result.samples);
    if (!place) continue;
    place->clip = recordings[i].name;
    place->clip_index = i;
    result.places.push_back(*std::move(place));
    result.clips.push_back({.clip = recordings[i].name,
                            .clip_index = i,
                            .frames = static_cast<int>(recordings[i].frames.size())});
  }
  conclude(result);
  return result;
}

std::optional<Place> longest_freeze(const Recording& recording, std::size_t& samples) {
  constexpr CheckLimit limit{0.5f, 0.5f};
  constexpr float least_rad_s = radians(0.2f), least_m_s = 0.005f;
  if (recording.repertoire->face.driver == MouthDriver::nothing) return std::nullopt;
  Place worst{.time_s = 0, .kind = "frozen", .limit = limit.fail, .unit = "s", .cause = "clip"};
  std::optional<float> since_s;  // When the mouth first moved in this freeze.
  std::size_t spoken = 0;
  for (std::size_t f = 1; f < recording.frames.size(); ++f) {
    const RecordedFrame& frame = recording.frames[f];
    const bool mouth_moves = frame.mouth != recording.frames[f - 1].mouth;
    spoken += mouth_moves;
    if (!frame.speaking || frame.change.seen_rad * recording.fps > least_rad_s ||
        frame.change.root_travel_m * recording.fps > least_m_s) {
      since_s.reset();
    } else if (mouth_moves) {
      since_s = since_s.value_or(recording.time_of(f - 1));
      if (recording.time_of(f) - *since_s <= worst.value) continue;
      worst.value = recording.time_of(f) - *since_s;
      worst.time_s = since_s;
    }
  }
  if (spoken == 0) return std::nullopt;
  samples += spoken;
  worst.status = limit.judge(worst.value);
  worst.what = fmt::format("the mouth moves for {:.1f} s while the body is frozen", worst.value);
  worst.remedy = "give the character a talk or idle clip that moves its skinned joints";
  return worst;
}

/// In the world.
struct FootPoints {
  std::vector<Vec3> sole;
  std::vector<Vec3> joints;
};

std::array<FootPoints, 2> place_feet(const Repertoire& repertoire, const RecordedFrame& frame) {
  const Body& body = repertoire.rehearsed->body;
  const std::vector<Transform> model = world_transforms(repertoire.scene, frame.local);
  std::vector<Transform> world;
  world.reserve(body.plan.joints.size());
  for (const PlanJoint& joint : body.plan.joints)
    world.push_back(frame.placement * model[joint.node]);
  std::array<FootPoints, 2> feet;
  for (const int side : {0, 1}) {
    const PlanLimb& limb = body.limb(leg(both_sides[side]));
    body.sole_probes[side].place(world, feet[side].sole);
    feet[side].joints = {transform_point(world[limb.tip.joint], limb.tip.offset)};
    if (limb.toes != none) feet[side].joints.push_back(world[limb.toes].translation);
  }
  return feet;
}

std::optional<Place> mean_slide(const Recording& recording, std::size_t& samples) {
  const Repertoire& repertoire = *recording.repertoire;
  const float mm = repertoire.rehearsed->body.mm;
  // A leg without a knee or an ankle cannot hold its foot still.
  const bool is_jointed =
      repertoire.body.has(Role::left_lower_leg) && repertoire.body.has(Role::left_foot);
  const CheckLimit limit{10, is_jointed ? 10 : infinity};
  Place place{.kind = "sliding", .limit = limit.warn, .unit = "mm/s", .cause = "clip"};
  float fastest = -1;
  std::size_t count = 0;
  std::array<FootPoints, 2> before;
  for (std::size_t f = 0; f < recording.frames.size(); ++f) {
    std::array<FootPoints, 2> now = place_feet(repertoire, recording.frames[f]);
    for (int side = 0; side < 2 && f > 0; ++side) {
      if (!recording.frames[f - 1].decision.planted[side]) continue;
      if (!recording.frames[f].decision.planted[side]) continue;
      float moved_m = length(skid(before[side].sole, now[side].sole, mm));
      for (std::size_t j = 0; j < now[side].joints.size(); ++j) {
        moved_m =
            std::min(moved_m, length(horizontal(now[side].joints[j] - before[side].joints[j])));
      }
      const float speed = moved_m / mm * recording.fps;
      place.value += (speed - place.value) / ++count;
      if (speed > fastest) place.time_s = recording.time_of(f);
      fastest = std::max(fastest, speed);
    }
    before = std::move(now);
  }
  if (count == 0) return std::nullopt;
  samples += count;
  place.status = limit.judge(place.value);
  place.what = fmt::format("planted feet slide at {:.1f} mm/s, and for one frame at {:.0f}",
                           place.value, fastest);
  place.remedy = "give the character more time, or gentler ground";
  return place;
}

std::optional<Place> worst_pop(const Recording& recording, std::size_t& samples) {
  Scene scene = recording.repertoire->scene;
  scene.clips = {recorded_clip(recording)};
  const CheckOptions options{.checks = {"clip"}, .humanoid = recording.repertoire->body};
  const std::vector<CheckResult> results = check_scene(scene, options);
  for (Place place : results.front().places) {
    if (place.kind != "pop" && place.kind != "jump") continue;
    samples += recording.frames.size();
    place.remedy = "smooth the clip that plays there, or lengthen the profile's fade";
    return place;
  }
  return std::nullopt;
}

}  // namespace

CheckResult check_frozen_speakers(std::span<const Recording> recordings) {
  return check_each(recordings, {.name = "frozen_speaker", .summary = "no mouth moves"},
                    longest_freeze);
}

CheckResult check_planted_feet(std::span<const Recording> recordings) {
  constexpr float least_fps = 8;  // At fewer, a foot can take a whole step between two frames.
  if (!recordings.empty() && recordings.front().fps < least_fps) {
    return {.name = "planted_feet", .summary = "there are too few frames a second"};
  }
  return check_each(recordings, {.name = "planted_feet", .summary = "no foot stays down"},
                    mean_slide);
}

CheckResult check_pops(std::span<const Recording> recordings) {
  return check_each(recordings, {.name = "pops", .summary = "there are too few frames"}, worst_pop);
}

}  // namespace ossa::perform

#include "ossa/motion/retarget.h"

#include "ossa/base/text.h"
#include "ossa/humanoid/segments.h"
#include "ossa/humanoid/stance.h"
#include "ossa/motion/arms.h"
#include "ossa/motion/bake.h"
#include "ossa/motion/feet.h"
#include "ossa/motion/followers.h"
#include "ossa/motion/footing.h"
#include "ossa/motion/loop.h"
#include "ossa/motion/morph_tracks.h"
#include "ossa/motion/plan.h"
#include "ossa/motion/reduce.h"
#include "ossa/motion/travel.h"
#include "ossa/motion/waist.h"

namespace ossa {
namespace {

/// Over four hours at 120 frames a second.
constexpr int max_frames = 2'000'000;
/// A cycle is solved with a whole copy of itself at each end, or with this much at least and at
/// most.
constexpr float least_margin_s = 1.5f;
constexpr float most_margin_s = 10;

/// The part of the clip that is wanted, in the clip's own time.
TimeRange wanted_range(const Clip& clip, const RetargetOptions& options) {
  const TimeRange whole = time_range(clip);
  if (!options.trim) return whole;
  if (options.trim->first > whole.duration_s()) {
    fail("it lasts {:.3f} s, so nothing is left after a trim from {} s", whole.duration_s(),
         options.trim->first);
  }
  return {whole.start_s + options.trim->first,
          std::min(whole.start_s + options.trim->second, whole.end_s)};
}

Take record(const Performer& performer, const Clip& clip, TimeRange range, const RetargetPlan& plan,
            const Rig& target, const RetargetOptions& options, RetargetReport& report) {
  report.fps = options.fps.value_or(frame_rate(clip));
  const double steps = std::round(static_cast<double>(range.duration_s()) * report.fps);
  if (steps >= max_frames) {
    fail("it has {:.0f} frames at {:g} fps, and the limit is {}; use --trim or --fps", steps,
         report.fps, max_frames);
  }
  report.frames = static_cast<int>(steps) + 1;
  // Frames fall on the asked rate. A loop, or a clip at its own rate, must also end on its last
  // key.
  const double fitted_s = steps > 0 ? range.duration_s() / steps : 1 / report.fps;
  const double frame_s = options.fps ? 1.0 / report.fps : fitted_s;
  const double source_step_s = options.loop || clip.loop ? fitted_s : frame_s;

  const float first_s = motion_start_s(*performer.rig->scene, performer.rig->body, clip);
  report.skipped_stance = first_s > range.start_s;
  std::vector<float> times(report.frames);
  for (int f = 0; f < report.frames; ++f) {
    times[f] = std::max(std::min<float>(range.start_s + f * source_step_s, range.end_s), first_s);
  }
  return record_take(performer, clip, times, static_cast<float>(frame_s), plan, target.leg_m);
}

/// Puts the pelvis as high above the character's ankles as it was above the performer's.
void stand_on(const Ground& ground, const Rig& source, const Rig& target, Take& take) {
  const float rise = target.ankle_height_m - take.scale * source.ankle_height_m;
  for (int f = 0; f < take.frames(); ++f) take.pelvis[f].y += rise - ground.height_m[f];
}

void keep_contacts(const RetargetPlan& plan, const Rig& source, const Character& character,
                   const Ground& ground, Take& take) {
  const Rig& rig = character.rig;
  if (ground.exists) {
    settle_feet(plan, character.shape, ground, rig, take);
    solve_footing(plan, character.shape, ground, rig.mm(), take);
    bend_waist(plan, character.shape, ground, rig.mm(), take);
  }
  clear_torso(plan, character.shape, rig, take);
  join_hands(plan, character.shape, rig, rig.palm_m / (take.scale * source.palm_m), take);
  if (ground.exists) ground_hands(plan, character.shape, ground, rig, take);
}

/// `margin` frames at each end of the ground's series are not in the take.
std::vector<Contact> list_contacts(const Ground& ground, const Take& take, int margin) {
  std::vector<Contact> contacts;
  for (const Limb& limb : all_limbs) {
    const Touches& touches =
        (limb.is_leg ? ground.feet : ground.hands)[static_cast<int>(limb.side)];
    for (const Run& plant : touches.plants) {
      const int first = std::max(plant.begin - margin, 0);
      const int last = std::min(plant.end - margin, take.frames()) - 1;
      if (first < last) contacts.push_back({limb.end, first * take.frame_s, last * take.frame_s});
    }
  }
  std::ranges::stable_sort(contacts, {}, &Contact::start_s);
  return contacts;
}

/// Settles where the travel goes, and returns the root joint's path if it has one.
std::vector<Vec3> place_travel(const RetargetOptions& options, const Ground& ground, float mm,
                               Take& take, Clip& clip) {
  clip.ground_velocity = ground.velocity;
  const bool on_the_spot = ground.velocity != Vec3(0);
  const bool keeps_hips = options.root_space == RootSpace::travel;
  clip.root_space = keeps_hips && on_the_spot ? RootSpace::in_place : options.root_space;
  if (keeps_hips) return {};

  std::vector<Vec3> path = travel_path(take, mm);
  const float duration_s = take.frame_s * static_cast<float>(std::max(take.frames() - 1, 1));
  if (options.root_space == RootSpace::in_place) {
    for (int f = 0; f < take.frames(); ++f) take.pelvis[f] -= path[f];
    clip.ground_velocity += (path.back() - path.front()) / duration_s;
    return {};
  }
  // The root starts at the origin, and takes on the travel that a treadmill only implied.
  const Vec3 start = path.front();
  for (int f = 0; f < take.frames(); ++f) {
    const Vec3 shift = ground.velocity * (take.frame_s * static_cast<float>(f)) - start;
    path[f] += shift;
    take.pelvis[f] += shift;
  }
  clip.ground_velocity = Vec3(0);
  return path;
}

}  // namespace

Character::Character(Rig measured, NodeIndex root_joint)
    : rig(std::move(measured)), root(root_joint), shape(measure_shape(rig, make_plan(rig, rig))) {
  if (has_followers(*rig.scene)) segments = limb_segments(*rig.scene, rig.body);
}

Clip retarget_morphs(const Scene& source, const Clip& clip, const Scene& target,
                     const RetargetOptions& options, RetargetReport& out_report) {
  const TimeRange range = wanted_range(clip, options);
  Clip result{.name = clip.name, .loop = options.loop};
  for (const ClipEvent& event : clip.events) {
    if (event.time_s < range.start_s || event.time_s > range.end_s) continue;
    result.events.push_back({event.name, event.time_s - range.start_s});
  }
  std::vector<std::string> missing;
  result.morph_channels =
      carry_morph_tracks(source, clip, target, {range, options.mirror, options.loop}, missing);
  if (!missing.empty())
    warn(out_report.warnings, "the character has no morph for {}", join(missing));
  if (clip.channels.empty() && result.morph_channels.empty()) {
    fail("it moves only morphs, and the character has none of their names");
  }
  return result;
}

Clip retarget(const Performer& performer, const Clip& clip, const Character& character,
              const RetargetOptions& options, RetargetReport& out_report) {
  const Rig& source = *performer.rig;
  const Rig& target = character.rig;
  const bool on_root = options.root_space == RootSpace::root_motion;
  const RetargetPlan plan =
      make_plan(source, target, {options.mirror, on_root ? character.root : none});
  const TimeRange range = wanted_range(clip, options);
  Take take = record(performer, clip, range, plan, target, options, out_report);
  out_report.scale = take.scale;

  const bool was_cycle = is_cycle(take, target.mm());
  const bool cycle = was_cycle || (options.loop && take.frames() > 2);
  const int margin =
      cycle ? take.frames_in(std::clamp(range.duration_s(), least_margin_s, most_margin_s)) : 0;
  if (cycle) {
    close_gap(take);
    if (!was_cycle) match_end_speeds(take);
    repeat_ends(take, margin);
  }
  std::optional<Vec3> stated_velocity;
  // An idle that was made in place states a creep that is no walk.
  if (clip.root_space == RootSpace::in_place && length(clip.ground_velocity) > 100 * source.mm()) {
    stated_velocity = take.scale * from_source(plan, clip.ground_velocity);
  }
  const Ground ground = find_ground(take, performer, target.mm(), stated_velocity);
  stand_on(ground, source, target, take);
  if (options.contacts) keep_contacts(plan, source, character, ground, take);
  crop(take, margin);
  if (cycle) close_gap(take);

  Clip result = retarget_morphs(*source.scene, clip, *target.scene, options, out_report);
  result.loop |= clip.loop && cycle;
  const std::vector<Vec3> root_path = place_travel(options, ground, target.mm(), take, result);
  result.ground_velocity = plan.heading * result.ground_velocity;
  result.channels = bake_take(target, plan, take, root_path);
  bake_followers(*target.scene, character.segments, result);
  result.contacts = list_contacts(ground, take, margin);
  if (options.reduce_m > 0) {
    out_report.reduce_error_m =
        reduce_keys(*target.scene, result, options.reduce_m, 100 * target.mm());
  }
  return result;
}

}  // namespace ossa

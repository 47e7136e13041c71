#include "ossa/perform/library/editor.h"

#include "ossa/humanoid/find.h"
#include "ossa/humanoid/presets.h"
#include "ossa/perform/library/splice.h"

namespace ossa::perform {
namespace {

/// Ends this near are those of a loop as a game has it. Many lack the frame that would close them.
constexpr float closed_m = 0.002f;
constexpr float nearly_closed_m = 0.1f;
/// A single cycle, played this often, holds a whole one from any moment, with both its landings.
constexpr int laps = 3;
/// A take with no telling name is a gait if this much of it is.
constexpr float least_coverage = 0.4f;
/// Any name says more than the motion alone does.
constexpr int motion_rank = 1000;

float end_gap_m(const Footage& footage) {
  return pose_gap_m(footage, 0, footage.last(), footage.travel(0, footage.last()));
}

}  // namespace

ClipEditor::ClipEditor()
    : skeleton_(preset_skeleton(SkeletonFamily::vrm)),
      character_(measure_rig(skeleton_, complete_humanoid(skeleton_, *skeleton_.declared_roles))),
      performer_(character_.rig) {}

Clip ClipEditor::normalise(const ossa::Performer& performer, const Clip& take,
                           RetargetOptions options) const {
  options.root_space = RootSpace::travel;
  options.reduce_m = 0;
  RetargetReport report;
  Clip clip = retarget(performer, take, character_, options, report);
  add_travel(clip, body()[Role::hips], std::exchange(clip.ground_velocity, Vec3(0)));
  clip.root_space = RootSpace::travel;
  return clip;
}

EditedClip ClipEditor::edit(const Clip& take, std::optional<NameMatch> name,
                            Warnings& warnings) const {
  const Footage footage = record_footage(character_.rig, take);
  if (footage.last() < 2) fail("it is a pose, and no motion");
  std::optional<EditedClip> edited;
  if (!name) {
    edited = edit_gait(take, footage, std::nullopt);
    if (!edited && is_idling(footage)) edited = edit_stand(take, footage, Intent::idle);
  } else if (!name->is_variant) {
    const Intent intent = name->intent;
    edited = is_gait(intent)   ? edit_gait(take, footage, intent)
             : is_loop(intent) ? edit_stand(take, footage, intent)
                               : extract(take, footage, cut_action(footage), false, intent);
    if (!edited) {
      warn(warnings, "its name says {}, but {}; it is kept whole, with no intent",
           intent_name(intent),
           is_gait(intent) ? "it has no steady cycle of steps straight ahead"
                           : "it never comes back to the same place and pose");
    }
  }
  if (!edited) {
    const bool loop = take.loop || end_gap_m(footage) < closed_m;
    return extract(take, footage, {0, footage.last()}, loop, std::nullopt);
  }
  edited->tags.origin.tagged_by = name ? "name" : "motion";
  edited->rank = name ? name->rank : motion_rank;
  return *std::move(edited);
}

std::optional<EditedClip> ClipEditor::edit_gait(const Clip& take, const Footage& footage,
                                                std::optional<Intent> named) const {
  const auto attempt = [&](const Clip& clip, const Footage& frames) -> std::optional<EditedClip> {
    const std::optional<GaitCut> cut = cut_gait(frames, clip.contacts);
    if (!cut || (!named && cut->coverage < least_coverage)) return std::nullopt;
    const Intent seen = cut->is_run ? Intent::run : Intent::walk;
    EditedClip edited = extract(clip, frames, *cut, true, named.value_or(seen));
    edited.tags.cycles = cut->cycles;
    return edited;
  };
  std::optional<EditedClip> edited = attempt(take, footage);
  if (edited || end_gap_m(footage) > nearly_closed_m) return edited;

  const Clip longer =
      repeated(normalise(performer_, take, {.loop = true}), body()[Role::hips], laps);
  edited = attempt(longer, record_footage(character_.rig, longer));
  if (edited) {
    TimeRange& range = edited->tags.origin.range;
    const float start_s = std::fmod(range.start_s, time_range(take).end_s);
    range = {start_s, start_s + range.duration_s()};
    edited->seam_m = std::max(edited->seam_m, end_gap_m(footage));
  }
  return edited;
}

std::optional<EditedClip> ClipEditor::edit_stand(Clip take, const Footage& footage,
                                                 Intent intent) const {
  const bool is_closed = pose_gap_m(footage, 0, footage.last(), Vec3(0)) < closed_m;
  const std::optional<Cut> cut = is_closed ? Cut{0, footage.last()} : cut_standing_loop(footage);
  if (!cut) return std::nullopt;
  // A loop keeps its travel, and would creep by as much each time round.
  const float duration_s = footage.frame_s * (cut->last - cut->first);
  add_travel(take, body()[Role::hips], -footage.travel(cut->first, cut->last) / duration_s);
  return extract(take, footage, *cut, true, intent);
}

EditedClip ClipEditor::extract(const Clip& take, const Footage& footage, const Cut& cut, bool loop,
                               std::optional<Intent> intent) const {
  const TimeRange range{cut.first * footage.frame_s, cut.last * footage.frame_s};
  const bool is_whole = cut.first == 0 && cut.last == footage.last();
  Clip clip = take;
  // Retargeting closes the loop, and then plants the feet that closing it has moved.
  if (!is_whole || (loop && end_gap_m(footage) > closed_m / 10)) {
    clip = normalise(performer_, take, {.loop = loop, .trim = {{range.start_s, range.end_s}}});
  }
  clip.loop = loop;
  const Footage result = record_footage(character_.rig, clip);
  const Vec3 travel = result.travel(0, result.last());
  start_at_origin(clip, body()[Role::hips],
                  intent && is_gait(*intent) ? travel : result.frames.front().facing);
  return {.clip = std::move(clip),
          .tags = {.intent = intent,
                   .speed_m_s = length(travel) / range.duration_s(),
                   .origin = {.range = range}},
          .seam_m = cut.seam_m};
}

}  // namespace ossa::perform

#include "ossa/perform/live/graph.h"

namespace ossa::perform {
namespace {

Intent choose_intent(const Cue& cue, bool is_travelling) {
  if (cue.point_at) return Intent::point;
  if (cue.beat && !is_gait(*cue.beat)) return *cue.beat;
  if (cue.speaking) return Intent::talk;
  return cue.listening && !is_travelling ? Intent::react : Intent::idle;
}

}  // namespace

float StateGraph::Shot::weight(const Rehearsed& clips) const {
  const float end_s = clips.move(intent).duration_s;
  return fade.weight() * ease(end_s, end_s - fade_s, time_s);
}

void StateGraph::start(const Rehearsed& clips, const Cue& cue, float fade_s) {
  if (shot_count_ == shots_.size()) {
    const auto faintest =
        std::ranges::min_element(shots_, {}, [&](const Shot& it) { return it.weight(clips); });
    std::shift_left(faintest, shots_.end(), 1);
    --shot_count_;
  }
  // A short clip would be over before a whole fade let it show.
  shots_[shot_count_++] = {.intent = wanted_,
                           .fade_s = std::min(fade_s, clips.move(wanted_).duration_s / 3),
                           .is_aimed = cue.point_at.has_value()};
}

void StateGraph::update(const Rehearsed& clips, const Cue& cue, bool is_travelling, float fade_s,
                        float elapsed_s) {
  constexpr float holding_s = 0.08f;  // In which an aimed arm slows toward its apex.
  const Intent before = std::exchange(wanted_, choose_intent(cue, is_travelling));
  const bool is_new_take = std::exchange(take_, cue.take) != cue.take;
  const bool had_target = std::exchange(had_target_, cue.point_at.has_value());
  if (!is_loop(wanted_) &&
      (cue.point_at ? !had_target : wanted_ != before || (is_new_take && cue.beat))) {
    start(clips, cue, fade_s);
  }

  const bool talks = cue.beat == Intent::talk || (cue.speaking && cue.beat != Intent::idle);
  if (talk_.level == 0) talk_s_ = 0;
  talk_.follow(talks, fade_s, elapsed_s);
  talk_s_ = std::fmod(talk_s_ + elapsed_s, clips.move(Intent::talk).duration_s);
  idle_s_ = std::fmod(idle_s_ + elapsed_s, clips.move(Intent::idle).duration_s);

  std::size_t kept = 0;
  for (std::size_t i = 0; i < shot_count_; ++i) {
    Shot shot = shots_[i];
    const Move& move = clips.move(shot.intent);
    const bool is_last = i + 1 == shot_count_;
    const float to_apex_s = std::max(move.apex_s - shot.time_s, 0.0f);
    const bool waits = is_last && shot.is_aimed && cue.point_at;
    shot.time_s += elapsed_s * (waits ? std::min(to_apex_s / holding_s, 1.0f) : 1);
    shot.fade.follow(is_last, is_last ? shot.fade_s : fade_s, elapsed_s);
    if (shot.time_s < move.duration_s && (is_last || shot.fade.level > 0)) {
      shots_[kept++] = shot;
    }
  }
  shot_count_ = kept;
}

std::optional<Intent> StateGraph::one_shot(const Rehearsed& clips) const {
  for (std::size_t i = shot_count_; i-- > 0;) {
    if (shots_[i].weight(clips) >= 0.5f) return shots_[i].intent;
  }
  return std::nullopt;
}

float StateGraph::pointing(const Rehearsed& clips) const {
  const Move& move = clips.move(Intent::point);
  float out = 0;
  for (const Shot& shot : shots()) {
    if (!shot.is_aimed) continue;
    const float raised = ease(0.2f * move.apex_s, 0.9f * move.apex_s, shot.time_s) *
                         ease(0.9f * move.duration_s, move.apex_s, shot.time_s);
    out = std::max(out, raised * shot.weight(clips));
  }
  return out;
}

void StateGraph::pose_loops(const Rehearsed& clips, Posture& posture) const {
  const float talk = talk_.weight();
  if (talk < 1) mix_in(clips.move(Intent::idle), idle_s_, 1, 1, posture);
  mix_in(clips.move(Intent::talk), talk_s_, talk, 1, posture);
}

void StateGraph::add_one_shots(const Rehearsed& clips, float legs, Posture& posture) const {
  for (const Shot& shot : shots()) {
    mix_in(clips.move(shot.intent), shot.time_s, shot.weight(clips), shot.is_aimed ? 0 : legs,
           posture);
  }
}

}  // namespace ossa::perform

#pragma once

#include "ossa/perform/cue.h"
#include "ossa/perform/live/rehearsed.h"
#include "ossa/perform/live/smoothing.h"

namespace ossa::perform {

/// What a body does besides going somewhere: idle or talk below, and one-shots over that.
class StateGraph {
 public:
  explicit StateGraph(float idle_time_s) : idle_s_(idle_time_s) {}

  void update(const Rehearsed& clips, const Cue& cue, bool is_travelling, float fade_s,
              float elapsed_s);

  /// What the cue asks of a body that stands still.
  Intent wanted() const { return wanted_; }
  Intent loop() const { return talk_.level > 0.5f ? Intent::talk : Intent::idle; }
  /// The one-shot that shows more than what is under it, if any does.
  std::optional<Intent> one_shot(const Rehearsed& clips) const;
  /// How far a pointing arm is out, from 0 to 1.
  float pointing(const Rehearsed& clips) const;

  /// Replaces all of `posture`, so that nothing is left of an earlier frame.
  void pose_loops(const Rehearsed& clips, Posture& posture) const;
  /// `legs` is how much of the lower body the gaits have left free.
  void add_one_shots(const Rehearsed& clips, float legs, Posture& posture) const;

 private:
  struct Shot {
    Intent intent = Intent::idle;
    float time_s = 0;
    float fade_s = 1;
    Fade fade;
    bool is_aimed = false;  ///< Waits at its apex, on the upper body, while there is a target.

    float weight(const Rehearsed& clips) const;
  };

  void start(const Rehearsed& clips, const Cue& cue, float fade_s);
  std::span<const Shot> shots() const { return {shots_.data(), shot_count_}; }

  Intent wanted_ = Intent::idle;
  int take_ = 0;
  bool had_target_ = false;
  float idle_s_;
  float talk_s_ = 0;
  Fade talk_;
  std::array<Shot, 4> shots_;  ///< Oldest first. All but the last are fading out.
  std::size_t shot_count_ = 0;
};

}  // namespace ossa::perform

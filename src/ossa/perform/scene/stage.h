#pragma once

#include "ossa/perform/performer.h"
#include "ossa/perform/scene/course.h"

namespace ossa::perform {

/// A cast that plays its script. Cues depend on the time alone and performers move on in fixed
/// ticks, so a moment is the same, bit for bit, however it was come to.
class Stage {
 public:
  explicit Stage(std::vector<Player> cast, GroundHeight ground = {});

  const std::vector<Player>& cast() const { return cast_; }
  /// When the last trip, beat or line is over.
  float end_s() const;

  /// Goes to any time from zero to `longest_scene_s`, forward or back.
  void seek(double time_s);
  const Performer& performer(int player) const { return shown_[player]; }

  /// What a player is told at a time, but for its trajectory.
  Cue cue_at(int player, double time_s) const;
  /// On the ground.
  Vec3 position_at(int player, double time_s) const;
  Vec3 point_of(const Target& target, double time_s) const;

 private:
  Placement placement_at(int player, double time_s) const;
  void hear_lines(int player, double time_s, Cue& cue) const;
  void move_on(std::vector<Performer>& performers, double time_s, double elapsed_s) const;

  std::vector<Player> cast_;
  GroundHeight ground_;
  std::vector<Course> courses_;
  std::vector<Headings> headings_;

  std::vector<std::vector<Performer>> kept_;  ///< At even intervals, as far as play has come.
  std::vector<Performer> ticked_;
  long tick_ = 0;
  std::vector<Performer> shown_;  ///< Those at the tick, moved on by what is left of the time.
};

}  // namespace ossa::perform

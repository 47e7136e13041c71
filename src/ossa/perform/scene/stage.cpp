#include "ossa/perform/scene/stage.h"

#include "ossa/perform/face/blink.h"
#include "ossa/perform/live/rehearsed.h"

namespace ossa::perform {
namespace {

constexpr double ticks_per_s = 120;
constexpr long ticks_between_kept = 480;
constexpr int trajectory_steps = 11;

// People look at each other before the first word and after the last, and take a moment to react.
constexpr float glance_early_s = 0.6f, glance_late_s = 1.2f, reaction_s = 0.25f;

bool is_within(double time_s, double start_s, double duration_s) {
  return time_s >= start_s && time_s < start_s + duration_s;
}

void show_expression(const Beat& beat, double time_s, FaceState& face) {
  constexpr float rise_s = 0.25f, fall_s = 0.35f;
  const float since_s = time_s - beat.start_s;
  const float weight =
      ease(0, rise_s, since_s) * ease(beat.duration_s + fall_s, beat.duration_s, since_s);
  if (beat.expression == none || weight == 0) return;
  auto& [last, latest] = face.expressions;
  last = latest;
  last.weight *= 1 - weight;
  latest = {beat.expression, weight};
}

}  // namespace

Stage::Stage(std::vector<Player> cast, GroundHeight ground)
    : cast_(std::move(cast)), ground_(std::move(ground)) {
  for (Player& player : cast_) {
    std::ranges::stable_sort(player.beats, {}, &Beat::start_s);
    std::ranges::stable_sort(player.lines, {}, &Line::start_s);
    courses_.emplace_back(player);
  }
  for (std::size_t i = 0; i < cast_.size(); ++i) {
    headings_.emplace_back(courses_[i], cast_[i].facing, [&](const Facing& facing, float time_s) {
      if (!facing.toward) return facing.heading_rad;
      const Vec3 way = point_of(*facing.toward, time_s) - courses_[i].position_at(time_s);
      return std::atan2(way.x, way.z);
    });
    ticked_.emplace_back(cast_[i].repertoire, ground_, i);
  }
  move_on(ticked_, 0, 0);
  kept_.push_back(ticked_);
  shown_ = ticked_;
}

float Stage::end_s() const {
  float end_s = 0;
  for (std::size_t i = 0; i < cast_.size(); ++i) {
    end_s = std::max(end_s, courses_[i].end_s());
    for (const Beat& it : cast_[i].beats) end_s = std::max(end_s, it.start_s + it.duration_s);
    for (const Line& it : cast_[i].lines) end_s = std::max(end_s, it.start_s + it.duration_s);
  }
  return end_s;
}

Vec3 Stage::position_at(int player, double time_s) const {
  Vec3 place = courses_[player].position_at(time_s);
  if (ground_) place.y = ground_(place.x, place.z);
  return place;
}

Vec3 Stage::point_of(const Target& target, double time_s) const {
  if (target.player == none) return target.point;
  return position_at(target.player, time_s) +
         cast_[target.player].repertoire->rehearsed->body.head.y * axis_y;
}

Placement Stage::placement_at(int player, double time_s) const {
  return {courses_[player].position_at(time_s), headings_[player].at(time_s)};
}

void Stage::hear_lines(int player, double time_s, Cue& cue) const {
  float latest_s = -infinity;
  for (int speaker = 0; speaker < std::ssize(cast_); ++speaker) {
    for (const Line& line : cast_[speaker].lines) {
      const bool speaks = speaker == player;
      if (!speaks && std::ranges::count(line.listeners, player) == 0) continue;
      if (speaks && is_within(time_s, line.start_s, line.duration_s)) {
        cue.speaking = true;
        cue.face.mouth = mouth_at(line.lips, time_s - line.start_s);
      }
      cue.listening |=
          !speaks && is_within(time_s, line.start_s + reaction_s, line.duration_s - reaction_s);
      if (!line.listeners.empty() && line.start_s > latest_s &&
          is_within(time_s, line.start_s - glance_early_s,
                    glance_early_s + line.duration_s + glance_late_s)) {
        latest_s = line.start_s;
        cue.look_at = point_of({.player = speaks ? line.listeners.front() : speaker}, time_s);
      }
    }
  }
}

Cue Stage::cue_at(int player, double time_s) const {
  const Placement placement = placement_at(player, time_s);
  Cue cue{placement.position, placement.heading_rad};
  cue.face.blink = blink_at(player, time_s);
  hear_lines(player, time_s, cue);
  const auto aim = [&](std::optional<Vec3>& point, const std::optional<Target>& target) {
    if (target) point = point_of(*target, time_s);
  };
  for (const Beat& beat : cast_[player].beats) {
    if (beat.start_s > time_s) break;
    show_expression(beat, time_s, cue.face);
    cue.take += beat.intent.has_value();
    if (beat.intent) cue.beat.reset();  // An interrupted one-shot does not start again.
    if (!is_within(time_s, beat.start_s, beat.duration_s)) continue;
    if (beat.intent) cue.beat = beat.intent;
    aim(cue.look_at, beat.look_at ? beat.look_at : beat.point_at);
    aim(cue.point_at, beat.point_at);
    for (const int side : {0, 1}) aim(cue.hands[side], beat.hands[side]);
  }
  return cue;
}

void Stage::move_on(std::vector<Performer>& performers, double time_s, double elapsed_s) const {
  std::array<Placement, trajectory_steps> trajectory;
  for (int player = 0; player < std::ssize(cast_); ++player) {
    for (int i = 0; i < trajectory_steps; ++i) {
      trajectory[i] = placement_at(player, time_s + (i + 1) * trajectory_step_s);
    }
    Cue cue = cue_at(player, time_s);
    cue.trajectory = trajectory;
    performers[player].update(cue, elapsed_s);
  }
}

void Stage::seek(double time_s) {
  constexpr double rounding = 0.01;  // Of a tick: over less, a velocity would be noise.
  if (!(time_s >= 0 && time_s <= longest_scene_s)) {
    fail("{} s is not a time in a scene; give 0 to {}", time_s, longest_scene_s);
  }
  const long tick = std::floor(time_s * ticks_per_s + rounding);
  const long kept = std::min<long>(tick / ticks_between_kept, kept_.size() - 1);
  if (tick < tick_ || kept * ticks_between_kept > tick_) {
    ticked_ = kept_[kept];
    tick_ = kept * ticks_between_kept;
  }
  while (tick_ < tick) {
    move_on(ticked_, ++tick_ / ticks_per_s, 1 / ticks_per_s);
    if (tick_ == std::ssize(kept_) * ticks_between_kept) kept_.push_back(ticked_);
  }
  shown_ = ticked_;
  const double left_s = time_s - tick / ticks_per_s;
  if (left_s * ticks_per_s > rounding) move_on(shown_, time_s, left_s);
}

}  // namespace ossa::perform

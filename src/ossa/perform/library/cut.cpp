#include "ossa/perform/library/cut.h"

#include "ossa/motion/signal.h"

namespace ossa::perform {
namespace {

using Frame = Footage::Frame;

/// A wider seam shows as a lurch or a swerve, however it is spread.
constexpr float widest_seam_m = 0.15f;

constexpr float shortest_swing_s = 0.15f;  ///< A foot that is free for less has only rocked.
constexpr float shortest_cycle_s = 0.4f;
constexpr float longest_cycle_s = 2.6f;
constexpr float slowest_gait_m_s = 0.25f;
constexpr float most_sideways_deg = 30;
constexpr float most_surge = 0.4f;  ///< Of a cycle's mean speed.
/// People change gait at a Froude number of a half, which is this on the standard body.
constexpr float slowest_run_m_s = 2.1f;
/// The seam that is as bad as being off the usual speed by all of it.
constexpr float odd_speed_m = 0.15f;

constexpr float shortest_stand_s = 2;
constexpr float longest_stand_s = 20;
constexpr float stand_search_s = 0.1f;
/// Added to a standing loop's seam before it is divided by its length, so that length counts too.
constexpr float unseen_seam_m = 0.01f;

constexpr float stirring_m = 0.012f;
constexpr float lead_s = 0.3f;

constexpr float idle_gap_m = 0.08f;

std::vector<int> landings(const Footage& footage, std::span<const Contact> contacts, Role foot) {
  std::vector<int> frames;
  float lifted_s = 0;
  for (const Contact& contact : contacts) {
    if (contact.role != foot) continue;
    if (contact.start_s - lifted_s > shortest_swing_s) {
      frames.push_back(footage.frames_in(contact.start_s));
    }
    lifted_s = contact.end_s;
  }
  return frames;
}

float speed_m_s(const Footage& footage, const Cut& cut) {
  return length(footage.travel(cut.first, cut.last)) / (footage.frame_s * (cut.last - cut.first));
}

bool goes_ahead(const Footage& footage, const Cut& cycle) {
  const float duration_s = footage.frame_s * (cycle.last - cycle.first);
  if (duration_s < shortest_cycle_s || duration_s > longest_cycle_s) return false;
  const auto frames = std::span(footage.frames).subspan(cycle.first, cycle.last - cycle.first);
  Vec3 facing(0);
  for (const Frame& frame : frames) facing += frame.facing;
  return speed_m_s(footage, cycle) > slowest_gait_m_s &&
         angle_between(facing, footage.travel(cycle.first, cycle.last)) <
             radians(most_sideways_deg);
}

/// From each landing of the left foot to its next, with one of the right between.
std::vector<Cut> forward_cycles(const Footage& footage, std::span<const Contact> contacts) {
  const std::vector<int> lefts = landings(footage, contacts, Role::left_foot);
  const std::vector<int> rights = landings(footage, contacts, Role::right_foot);
  std::vector<Cut> cycles;
  for (std::size_t i = 1; i < lefts.size(); ++i) {
    const Cut cycle{lefts[i - 1], lefts[i]};
    const int quarter = (cycle.last - cycle.first) / 4;
    const auto right = std::ranges::lower_bound(rights, cycle.first + quarter);
    if (right != rights.end() && *right <= cycle.last - quarter && goes_ahead(footage, cycle)) {
      cycles.push_back(cycle);
    }
  }
  return cycles;
}

/// A landing is known only to a few frames, so the end goes to where the pose agrees best.
Cut with_best_end(const Footage& footage, int first, int near) {
  const int reach = footage.frames_in(shortest_swing_s);
  Cut best{first, near, infinity};
  for (int last = near - reach; last <= std::min(near + reach, footage.last()); ++last) {
    const float seam = seam_m(footage, first, last, footage.travel(first, last));
    if (seam < best.seam_m) best = {first, last, seam};
  }
  return best;
}

/// A lunge has its two steps too, but nothing like one speed.
float steady_share(const Footage& footage, std::span<const Cut> cycles) {
  float frames = 0;
  for (const Cut& cycle : cycles) {
    const float mean_m_s = speed_m_s(footage, cycle);
    for (int f = cycle.first; f < cycle.last; ++f) {
      const float surge = std::abs(speed_m_s(footage, {f, f + 1}) / mean_m_s - 1);
      frames += footage.frames[f].is_upright && surge < most_surge ? 1 : 0;
    }
  }
  return frames / footage.last();
}

}  // namespace

std::optional<GaitCut> cut_gait(const Footage& footage, std::span<const Contact> contacts) {
  const std::vector<Cut> cycles = forward_cycles(footage, contacts);
  std::vector<float> speeds(cycles.size());
  std::ranges::transform(cycles, speeds.begin(),
                         [&](const Cut& it) { return speed_m_s(footage, it); });
  const float usual_m_s = percentile(std::move(speeds), 0.5f);

  std::optional<GaitCut> best;
  float least_cost = infinity;
  const auto consider = [&](int first, int last, int count) {
    const Cut cut = with_best_end(footage, first, last);
    const float speed = speed_m_s(footage, cut);
    const float cost = cut.seam_m / std::sqrt(static_cast<float>(count)) +
                       odd_speed_m * std::abs(speed / usual_m_s - 1);
    if (cut.seam_m > widest_seam_m || cost >= least_cost) return;
    least_cost = cost;
    best = GaitCut{cut, count, speed > slowest_run_m_s};
  };
  for (std::size_t i = 0; i < cycles.size(); ++i) {
    consider(cycles[i].first, cycles[i].last, 1);
    if (i > 0 && cycles[i - 1].last == cycles[i].first) {
      consider(cycles[i - 1].first, cycles[i].last, 2);
    }
  }
  if (best) best->coverage = steady_share(footage, cycles);
  return best;
}

std::optional<Cut> cut_standing_loop(const Footage& footage) {
  const int step = std::max(footage.frames_in(stand_search_s), 1);
  const int shortest = std::max(std::min(footage.frames_in(shortest_stand_s), footage.last()), 2);
  std::optional<Cut> best;
  float least_cost = infinity;
  for (int first = 0; first + shortest <= footage.last(); first += step) {
    const int end = std::min(first + footage.frames_in(longest_stand_s), footage.last());
    for (int last = end; last >= first + shortest; last -= step) {
      const float seam = seam_m(footage, first, last, Vec3(0));
      const float cost = (seam + unseen_seam_m) / (last - first);
      if (seam > widest_seam_m || cost >= least_cost) continue;
      least_cost = cost;
      best = Cut{first, last, seam};
    }
  }
  return best;
}

Cut cut_action(const Footage& footage) {
  const auto is_as = [&](int frame, int end) {
    return pose_gap_m(footage, end, frame, Vec3(0)) < stirring_m;
  };
  Cut cut{0, footage.last()};
  while (cut.first < cut.last && is_as(cut.first, 0)) ++cut.first;
  if (cut.first == cut.last) return {0, footage.last()};
  while (cut.first < cut.last && is_as(cut.last, footage.last())) --cut.last;
  const int lead = footage.frames_in(lead_s);
  return {std::max(cut.first - lead, 0), std::min(cut.last + lead, footage.last())};
}

bool is_idling(const Footage& footage) {
  for (int f = 0; f <= footage.last(); ++f) {
    const Frame& frame = footage.frames[f];
    const float waist = std::lerp(frame.points[Frame::pelvis].y, frame.points[Frame::head].y, 0.2f);
    if (!frame.is_upright || pose_gap_m(footage, 0, f, Vec3(0)) > idle_gap_m ||
        std::max(frame.points[Frame::hand].y, frame.points[Frame::hand + 1].y) > waist) {
      return false;
    }
  }
  return footage.last() >= footage.frames_in(shortest_stand_s);
}

}  // namespace ossa::perform

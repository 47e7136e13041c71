#include "ossa/body/morph/first_guess.h"

namespace ossa::morphing {
namespace {

/// An elbow or knee that is straighter shows nothing of its hinge.
constexpr float least_bend_rad = radians(25);

/// Scales by `along` on a unit axis, and by `around` at right angles to it.
Mat3 stretch_along(Vec3 axis, float along, float around) {
  return Mat3(around) + (along - around) * outerProduct(axis, axis);
}

class Guesser {
 public:
  Guesser(const MorphBase& base, const Design& design)
      : base_(base), design_(design), size_(design.height / base.height()) {}

  SegmentGuess guess(int index, const SegmentGuess& parent) const {
    const Segment& segment = base_.segments[index];
    const Role role = segment.role;
    if (is_trunk(role)) return trunk(base_.pivot(index));
    if (!side_of(role)) return head(base_.pivot(index));

    const Vec3 carried =
        parent.turn * (parent.stretch * (base_.pivot(index) - base_.pivot(segment.parent)));
    SegmentGuess guess{design_.roles[role].value_or(parent.pivot + carried), parent.turn,
                       Mat3(size_)};
    if (left_of(role) == Role::left_foot) {
      guess.turn = foot_turn(role);
    } else if (left_of(role) == Role::left_hand) {
      guess.turn = hand_turn(role, parent.turn);
    } else if (segment.end != none) {
      aim(segment, guess);
    }
    return guess;
  }

 private:
  /// From one joint to another in the base and in the design, if both have both.
  std::optional<std::pair<Vec3, Vec3>> spans(Role from, Role to) const {
    const RolePoints& a = base_.roles;
    const RolePoints& b = design_.roles;
    if (!a[from] || !a[to] || !b[from] || !b[to]) return std::nullopt;
    return std::pair(*a[to] - *a[from], *b[to] - *b[from]);
  }

  SegmentGuess trunk(Vec3 pivot) const {
    const auto rise = [](const RolePoints& it) {
      return middle(it, Role::left_upper_arm) - middle(it, Role::left_upper_leg);
    };
    const Mat3 stretch =
        stretch_along(axis_y, length(rise(design_.roles)) / length(rise(base_.roles)), size_);
    const Quat turn = turn_between(rise(base_.roles), rise(design_.roles));
    return {middle(design_.roles, Role::left_upper_leg) +
                turn * (stretch * (pivot - middle(base_.roles, Role::left_upper_leg))),
            turn, stretch};
  }

  /// From the shoulders to the crown.
  SegmentGuess head(Vec3 pivot) const {
    const Vec3 from = middle(base_.roles, Role::left_upper_arm);
    const Vec3 to = middle(design_.roles, Role::left_upper_arm);
    const float ratio =
        (base_.bounds.min.y + design_.height - to.y) / (base_.bounds.max.y - from.y);
    const float scale = std::clamp(ratio, size_ / 2, size_ * 4);
    return {to + scale * (pivot - from), Quat(), Mat3(scale)};
  }

  Quat foot_turn(Role foot) const {
    const auto toes = spans(foot, on(*side_of(foot), Role::left_toes));
    return toes ? turn_between(horizontal(toes->first), horizontal(toes->second)) : Quat();
  }

  Quat hand_turn(Role hand, Quat forearm) const {
    const auto knuckle = [&](Finger finger) { return finger_role(*side_of(hand), finger, 0); };
    const auto along = spans(hand, knuckle(Finger::middle));
    if (!along) return forearm;
    for (const Finger last : {Finger::little, Finger::ring, Finger::middle}) {
      if (const auto palm = spans(knuckle(Finger::index), knuckle(last))) {
        return turn_between(along->first, palm->first, along->second, palm->second);
      }
    }
    return turn_between(forearm * along->first, along->second) * forearm;
  }

  void aim(const Segment& segment, SegmentGuess& guess) const {
    const Segment& next = base_.segments[segment.end];
    const auto bone = spans(segment.role, next.role);
    if (!bone || length(bone->first) == 0 || length(bone->second) == 0) return;
    const auto [from, to] = *bone;
    guess.stretch = stretch_along(unit(from), length(to) / length(from), size_);
    guess.turn = turn_between(guess.turn * from, to) * guess.turn;
    if (next.end == none || is_finger(segment.role)) return;
    const auto lower = spans(next.role, base_.segments[next.end].role);
    if (lower && angle_between(from, lower->first) > least_bend_rad &&
        angle_between(to, lower->second) > least_bend_rad) {
      guess.turn = turn_between(from, lower->first, to, lower->second);
    }
  }

  const MorphBase& base_;
  const Design& design_;
  float size_;
};

/// A forearm takes half of its hand's roll, and a leg rolls with its foot.
void share_rolls(const MorphBase& base, std::vector<SegmentGuess>& guesses) {
  for (int s = std::ssize(guesses) - 1; s >= 0; --s) {
    const Segment& segment = base.segments[s];
    if (segment.end == none || is_finger(segment.role)) continue;
    if (left_of(segment.role) == Role::left_upper_arm) continue;
    const Vec3 axis = unit(guesses[segment.end].pivot - guesses[s].pivot);
    const float roll = twist_angle(guesses[segment.end].turn * conjugate(guesses[s].turn), axis);
    const float share = left_of(segment.role) == Role::left_lower_arm ? 0.5f : 0.8f;
    guesses[s].turn = turn_about(axis, share * roll) * guesses[s].turn;
  }
}

}  // namespace

std::vector<SegmentGuess> first_guess(const MorphBase& base, const Design& design) {
  const Guesser guesser(base, design);
  std::vector<SegmentGuess> guesses(base.segments.size());
  for (int s = 0; s < std::ssize(guesses); ++s) {
    guesses[s] = guesser.guess(s, guesses[std::max(base.segments[s].parent, 0)]);
  }
  share_rolls(base, guesses);
  return guesses;
}

}  // namespace ossa::morphing

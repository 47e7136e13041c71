#include "ossa/check/each_check.h"
#include "ossa/check/limb_roll.h"

namespace ossa::checks {
namespace {

/// Swinging an arm round at the shoulder reads as roll too, and the skin there is loose, so a
/// limb's root is allowed this much more.
constexpr float root_allowance = 1.4f;

class RollWatcher : public ClipWatcher {
 public:
  RollWatcher(const Subject& subject, const PlayedClip& played, std::span<const RollPair> pairs)
      : subject_(subject),
        played_(played),
        pairs_(pairs),
        turns_(pairs.size(), std::vector<Quat>(played.frames)) {}

  void see(const PosedFrame& frame) override {
    for (std::size_t p = 0; p < pairs_.size(); ++p) {
      turns_[p][frame.index] = turn_of(pairs_[p], frame.world);
    }
  }

  ClipFindings judge() override {
    ClipFindings found{.samples = pairs_.size() * played_.frames};
    found.series.resize(played_.frames);
    struct Worst {
      float roll_deg = -1;
      std::size_t pair = 0;
      int frame = 0;
    };
    std::map<std::pair<Role, bool>, Worst> worst_of_segment;
    for (std::size_t p = 0; p < pairs_.size(); ++p) {
      const std::vector<float> rolls = unwrapped_roll(turns_[p], pairs_[p].axis);
      const bool at_root = is_at_root(pairs_[p]);
      Worst& worst = worst_of_segment[{pairs_[p].segment, at_root}];
      for (int frame = 0; frame < played_.frames; ++frame) {
        const float roll_deg = std::abs(rolls[frame]);
        found.series[frame] =
            std::max(found.series[frame], roll_deg / (at_root ? root_allowance : 1));
        if (roll_deg > worst.roll_deg) worst = {roll_deg, p, frame};
      }
    }
    for (const auto& [segment, worst] : worst_of_segment) {
      found.places.push_back(place(pairs_[worst.pair], worst.frame, worst.roll_deg));
    }
    return found;
  }

 private:
  bool is_at_root(const RollPair& pair) const {
    return pair.inner < (*subject_.body)[pair.segment] &&
           std::ranges::count(all_limbs, pair.segment, &Limb::upper) > 0;
  }

  /// A rig with no twist joint cannot spread a roll; one that has them was not driven by the clip.
  Place place(const RollPair& pair, int frame, float roll_deg) const {
    const std::vector<TwistJoint>& twists = subject_.body->twists;
    const bool can_spread = std::ranges::any_of(twists, [&](const TwistJoint& twist) {
      return twist.segment == pair.segment && subject_.has_skin[twist.node];
    });
    const float allowance = is_at_root(pair) ? root_allowance : 1;
    const CheckLimit limit = subject_.limits().roll;
    const Measure roll{role_name(pair.segment),
                       {allowance * limit.warn, allowance * limit.fail},
                       "degrees",
                       can_spread || roll_deg > natural_roll_deg ? "clip" : "rig",
                       can_spread ? "drive the twist joints in this clip with `ossa mend`"
                                  : "add twist joints with `ossa mend`"};
    const std::string joint = subject_.label(pair.outer);
    const std::string what = fmt::format("{} rolls {:.0f} degrees against {}", joint, roll_deg,
                                         subject_.label(pair.inner));
    return played_.on_frame(
        frame, roll.at(roll_deg, what, joint, position_on(subject_, played_, pair.outer, frame)));
  }

  const Subject& subject_;
  const PlayedClip& played_;
  std::span<const RollPair> pairs_;
  std::vector<std::vector<Quat>> turns_;  ///< Of each pair, on each frame.
};

}  // namespace

MotionCheck watch_roll(const Subject& subject) {
  if (subject.skinned_count == 0) return {unchecked("no mesh is skinned")};
  if (!subject.body) return {unchecked("no humanoid was found")};
  std::vector<RollPair> pairs = find_roll_pairs(subject);
  if (pairs.empty()) return {unchecked("no two joints of a limb share skin")};
  return {{.series_label = "Roll, degrees", .series_limit = subject.limits().roll.fail},
          false,
          watchers<RollWatcher>(subject, std::move(pairs))};
}

}  // namespace ossa::checks

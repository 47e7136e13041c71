#include "ossa/check/each_check.h"
#include "ossa/check/limb_rings.h"
#include "ossa/check/limb_roll.h"
#include "ossa/humanoid/anatomy.h"
#include "ossa/motion/signal.h"

namespace ossa::checks {
namespace {

constexpr float flicker_s = 0.025f;  ///< Less than one frame of a game.

class PinchWatcher : public ClipWatcher {
 public:
  PinchWatcher(const Subject& subject, const PlayedClip& played, std::span<const LimbRing> rings)
      : subject_(subject), played_(played), rings_(rings), frames_(played.frames) {}

  void see(const PosedFrame& frame) override {
    Records& records = frames_[frame.index];
    for (const LimbRing& ring : rings_) {
      Record& worst = records[2 * static_cast<int>(ring.region) + static_cast<int>(ring.side)];
      const float squeeze = std::max(0.0f, ring_squeeze(ring, frame.points));
      if (worst.ring == nullptr || squeeze > worst.squeeze) worst = {&ring, squeeze};
    }
    for (Record& worst : records) {
      if (worst.ring == nullptr) continue;
      worst.position = ring_centre(*worst.ring, frame.points);
      worst.roll_deg = roll_deg(*worst.ring, frame.world);
    }
  }

  ClipFindings judge() override {
    ClipFindings found{.samples = frames_.size() * rings_.size()};
    for (const Records& records : frames_) {
      found.series.push_back(100 * std::ranges::max(records, {}, &Record::squeeze).squeeze);
    }
    for (std::size_t slot = 0; slot < slots; ++slot) {
      const auto worst = std::ranges::max_element(
          frames_, {}, [slot](const Records& records) { return records[slot].squeeze; });
      if ((*worst)[slot].ring == nullptr) continue;
      const Place it = played_.on_frame(worst - frames_.begin(), place((*worst)[slot]));
      found.places.push_back(is_flicker(slot, it) ? only_warning(it) : it);
    }
    return found;
  }

 private:
  /// The worst ring of one region on one side.
  struct Record {
    const LimbRing* ring = nullptr;
    float squeeze = 0;
    Vec3 position{0};
    float roll_deg = 0;
  };
  static constexpr std::size_t slots = 2 * limb_region_names.size();
  using Records = std::array<Record, slots>;

  /// A glitch of fast capture may take a ring somewhat past the limit, for too short a time to see.
  bool is_flicker(std::size_t slot, const Place& worst) const {
    const int radius = static_cast<int>(flicker_s / played_.step_s / 2);
    if (worst.status != Status::fail || radius == 0 || worst.value > 2 * worst.limit) return false;
    std::vector<float> series(frames_.size());
    for (std::size_t f = 0; f < series.size(); ++f) series[f] = 100 * frames_[f][slot].squeeze;
    return std::ranges::max(remove_peaks(series, radius)) <= worst.limit;
  }

  /// The roll that the ring's skin has to take up: the elbow's or knee's, or else the end's.
  float roll_deg(const LimbRing& ring, std::span<const Transform> world) const {
    const Humanoid& body = *subject_.body;
    const std::span<const Transform> rest = subject_.rest.world;
    const Limb limb = ring.region >= LimbRegion::knee ? leg(ring.side) : arm(ring.side);
    const bool at_hinge = ring.station < 0.5f || !body.has(limb.end);
    const auto turn = [&](Role role) {
      return world[body[role]].rotation * conjugate(rest[body[role]].rotation);
    };
    const Quat between = at_hinge ? conjugate(turn(limb.upper)) * turn(limb.lower)
                                  : conjugate(turn(limb.lower)) * turn(limb.end);
    const auto [root, start, end] = limb_joints(body, limb, rest);
    return std::abs(degrees(twist_angle(between, unit(end - start))));
  }

  Place place(const Record& worst) const {
    const std::string_view region = limb_region_names[static_cast<int>(worst.ring->region)];
    const bool wrung = worst.roll_deg > natural_roll_deg;
    const Measure pinch{region, subject_.limits().pinch, "%", wrung ? "clip" : "rig",
                        wrung ? "spread the roll over twist joints with `ossa mend`"
                              : "add twist and helper joints with `ossa mend`, and --correctives "
                                "for deep bends"};
    std::string what = fmt::format("{} {} loses {:.0f}% of its girth", side_name(worst.ring->side),
                                   region, 100 * worst.squeeze);
    if (wrung) what += fmt::format(" under {:.0f} degrees of roll", worst.roll_deg);
    return pinch.at(100 * worst.squeeze, std::move(what), subject_.label(worst.ring->joint),
                    worst.position);
  }

  const Subject& subject_;
  const PlayedClip& played_;
  std::span<const LimbRing> rings_;
  std::vector<Records> frames_;
};

}  // namespace

MotionCheck watch_pinch(const Subject& subject) {
  if (subject.skinned_count == 0) return {unchecked("no mesh is skinned")};
  if (!subject.body) return {unchecked("no humanoid was found")};
  std::vector<LimbRing> rings = find_limb_rings(subject.scene, *subject.body, subject.rest);
  if (rings.empty()) return {unchecked("no skin bends round an elbow or a knee")};
  return {{.series_label = "Girth lost, %", .series_limit = subject.limits().pinch.fail},
          true,
          watchers<PinchWatcher>(subject, std::move(rings))};
}

}  // namespace ossa::checks

#include "ossa/motion/procedural/clips.h"
#include "ossa/motion/procedural/standing.h"

namespace ossa {
namespace {

constexpr float duration_s = 1.5f;

Attitude nod_at(float time_s) {
  static const Cycle weight(duration_s,
                            {{0, resting_weight}, {0.6f, 0.3f}, {1.2f, resting_weight}});
  // The chin lifts first, and the second nod is the smaller.
  static const Cycle dip(
      duration_s,
      {{0.02f, 0}, {0.18f, -5}, {0.42f, 18}, {0.64f, 0}, {0.85f, 11}, {1.12f, -1.2f}, {1.34f, 0}});
  static const Cycle assent(duration_s, {{0.05f, 0}, {0.5f, 1}, {0.85f, 0.8f}, {1.35f, 0}});
  Attitude body = stand(weight, time_s, 0.4f * breath_at(time_s / duration_s));
  body.hips_offset.z -= 0.003f * assent(time_s);
  body.waist.forward += assent(time_s);
  body.chest.forward += 1.5f * assent(time_s) + 0.14f * dip(time_s - 0.06f);
  body.gaze += {dip(time_s), 0, 2 * assent(time_s)};
  for (ArmAttitude& arm : body.arms) {
    arm.forward += 3 * assent(time_s - 0.06f);
    arm.elbow += 3 * assent(time_s - 0.1f) + 0.12f * dip(time_s - 0.12f);
    arm.palm_back -= 8 * assent(time_s - 0.1f);
    arm.grip -= 0.06f * assent(time_s - 0.14f);
  }
  return body;
}

}  // namespace

Clip nod_clip() { return key_standing(duration_s, false, nod_at); }

}  // namespace ossa

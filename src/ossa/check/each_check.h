#pragma once

#include "ossa/check/playback.h"
#include "ossa/check/subject.h"

namespace ossa::checks {

// One file each. They give their places and samples, and `check_scene` names and concludes them.

CheckResult check_weights(const Subject& subject);
CheckResult check_seams(const Subject& subject);
CheckResult check_reach(const Subject& subject);
CheckResult check_symmetry(const Subject& subject);
CheckResult check_skeleton(const Subject& subject);
CheckResult check_rest_pose(const Subject& subject);
CheckResult check_inside(const Subject& subject);

MotionCheck watch_edges(const Subject& subject);
MotionCheck watch_pinch(const Subject& subject);
MotionCheck watch_roll(const Subject& subject);
MotionCheck watch_clip(const Subject& subject);
MotionCheck watch_feet(const Subject& subject);

}  // namespace ossa::checks

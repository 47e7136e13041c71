#pragma once

#include "ossa/corpus/shoot/shot.h"

namespace ossa::corpus {

/// Scenes with two cameras each, of 160 by 120 pixels: one in front, and one behind and above. The
/// subject stands at the origin in a T-pose and faces +Z, on a grey floor, under a sun toward +X.
/// Every second scene has another person, behind the subject and to its right.
Plan stick_plan(int scenes);

/// A body with a box round each bone, for a person of such a plan.
Figure stick_figure(const PersonRow& person);

}  // namespace ossa::corpus

#pragma once

#include "ossa/model/clip.h"

namespace ossa {

// One file each. A new clip is a function from time to an Attitude (puppet.h), a line here and a
// line in procedural.cpp.

/// Stands at ease, breathing, shifting its weight and glancing about.
Clip idle_clip();
/// Explains something with both hands, and marks the stresses with its head.
Clip talk_clip();
/// Each is two cycles along +Z, from the left heel's strike.
Clip walk_clip();
Clip run_clip();

// These start and end in the first pose of the idle, and never move a foot.

/// Waves the right hand.
Clip gesture_clip();
/// Points along +Z with the right hand.
Clip point_clip();
/// Nods twice.
Clip nod_clip();
/// Is taken aback, and recovers.
Clip react_clip();

}  // namespace ossa

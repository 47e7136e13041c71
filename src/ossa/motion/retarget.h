#pragma once

#include <optional>

#include "ossa/base/error.h"
#include "ossa/model/drivers.h"
#include "ossa/motion/shape.h"
#include "ossa/motion/take.h"

namespace ossa {

struct RetargetOptions {
  RootSpace root_space = RootSpace::travel;
  bool contacts = true;
  bool mirror = false;
  bool loop = false;
  std::optional<float> fps;                     ///< By default the clip's own.
  std::optional<std::pair<float, float>> trim;  ///< Seconds from the clip's first key.
  float reduce_m = 0;  ///< How far dropping keys may move the body; 0 keeps them all.

  bool operator==(const RetargetOptions&) const = default;
};

struct RetargetReport {
  int frames = 0;
  float fps = 0;
  float scale = 1;              ///< The character's legs over the performer's.
  bool skipped_stance = false;  ///< A converter's T-pose was replaced by the first real frame.
  float reduce_error_m = 0;
  Warnings warnings;
};

/// A rig that clips are to be put on, measured once for all of them.
struct Character {
  /// `root_joint` carries root motion; see `ensure_root_joint`.
  explicit Character(Rig measured, NodeIndex root_joint = none);

  Rig rig;
  NodeIndex root;
  BodyShape shape;
  std::vector<LimbSegment> segments;  ///< Empty unless joints or correctives follow them.
};

/// The clip as the character would perform it, starting at time zero. Safe to call from several
/// threads. A clip that cannot be used, such as one trimmed to nothing, is an Error.
Clip retarget(const Performer& performer, const Clip& clip, const Character& character,
              const RetargetOptions& options, RetargetReport& out_report);

/// The part of that which needs no body: the clip's name, events and morph tracks.
Clip retarget_morphs(const Scene& source, const Clip& clip, const Scene& target,
                     const RetargetOptions& options, RetargetReport& out_report);

}  // namespace ossa

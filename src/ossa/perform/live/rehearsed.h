#pragma once

#include "ossa/perform/library/intent.h"
#include "ossa/perform/live/body.h"
#include "ossa/perform/live/gait.h"

namespace ossa::perform {

/// A repertoire's clips in the form in which they are played. Retargeting, with its contacts, is
/// done by then, and no frame pays for it.
struct Rehearsed {
  Body body;
  std::array<Move, intent_count> moves;
  Gait walk;
  Gait run;

  const Move& move(Intent intent) const { return moves[static_cast<int>(intent)]; }
};

}  // namespace ossa::perform

#pragma once

#include "ossa/pipeline/checks.h"
#include "ossa/pipeline/game_ready.h"
#include "ossa/pipeline/rigging.h"
#include "ossa/pipeline/save.h"

namespace ossa {

struct RigJob {
  std::string input;
  ReadOptions read;
  Path map;
  RigOptions rig;
  GameReadyOptions game_ready;
  CheckSettings checks;
  SaveOptions save;
};

struct RigJobReport {
  RigReport rig;
  GameReadyReport game_ready;
  CheckReport checks;
  std::vector<Path> written;
  Changes changes;
};

/// `ossa rig`: reads a character, rigs or converts it, checks it and writes it.
RigJobReport rig_file(const RigJob& job, Warnings& warnings);

}  // namespace ossa

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/pipeline/animate.h"
#include "ossa/pipeline/checks.h"
#include "ossa/pipeline/dressing_job.h"
#include "ossa/pipeline/game_ready.h"
#include "ossa/pipeline/mending.h"
#include "ossa/pipeline/rigging.h"
#include "ossa/pipeline/save.h"
#include "ossa/pipeline/shaping.h"

namespace ossa {

/// The stages in their order. A command for one stage is this job with the others left out.
struct MakeJob {
  std::string character;
  std::vector<std::string> motions;
  ReadOptions read;
  std::optional<RigOptions> rig;
  ShapeOptions shape;
  std::optional<Skinning> skinning;
  AnimateOptions animate;
  std::optional<MendOptions> mend;  ///< A skeleton that is fitted here is mended in any case.
  DressJob gear;                    ///< What to put on; its body and files are this job's.
  GameReadyOptions game_ready;
  std::optional<CheckSettings> checks;
  bool sheet = false;  ///< Draw an overview of the clips beside the result.
  SaveOptions save;
};

struct MakeReport {
  Scene scene;
  std::optional<RigReport> rig;
  AnimateReport motion;
  std::optional<MendOutcome> mend;
  std::optional<DressReport> gear;
  GameReadyReport game_ready;
  std::optional<CheckReport> checks;
  std::vector<Path> written;
  Changes changes;
};

/// The main job: reads a character, runs every stage that its inputs need, and writes it.
MakeReport make(const MakeJob& job, Warnings& warnings);

/// The same for a job that is only to rig, and so says when there is nothing to rig.
MakeReport rig_file(const MakeJob& job, Warnings& warnings);

}  // namespace ossa

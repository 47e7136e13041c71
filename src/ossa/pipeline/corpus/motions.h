#pragma once

#include "ossa/corpus/planning/poses.h"
#include "ossa/formats/format.h"
#include "ossa/pipeline/corpus/provenance.h"

namespace ossa::corpus {

struct MotionOptions {
  std::vector<std::string> names;       ///< Files, folders and `builtin:` clips.
  std::vector<std::string> clip_globs;  ///< All clips if there are none.
  Path map;
  ReadOptions read;
  int most_poses = 50'000;
};

struct Motions {
  std::vector<ClipPoses> clips;       ///< Each is a source that the registrar has entered.
  std::vector<std::string> failures;  ///< Files in folders that could not be read.
};

/// Finds the poses of every clip, a file at a time. It is an Error if a named file is bad, or if no
/// clip has any pose.
Motions read_motions(const Template& body, const MotionOptions& options, Registrar& registrar,
                     Warnings& warnings);

}  // namespace ossa::corpus

#pragma once

#include "ossa/pipeline/project/project.h"
#include "ossa/pipeline/project/snapshot.h"
#include "ossa/pipeline/project/step.h"

namespace ossa::projects {

/// Puts each step after those whose outputs it reads. Returns the name of one for which there is no
/// such place, or nothing.
std::string sort_generators(std::vector<Generator>& steps);

/// What the user allows in this build.
struct Consent {
  bool generate = false;
  std::vector<std::string> approved;
};

/// Brings the source art up to date, as far as consent goes. Steps run one at a time, so that
/// nothing more is spent after a failure, which is an Error. What each was made from, and what has
/// been approved, is kept in `ledger`. A step that stops the build has a failure. The `outputs` of
/// one that ran name its files, already written, without their bytes.
std::vector<Step> run_generators(std::span<const Generator> steps, const Consent& consent,
                                 const Path& ledger, Snapshot& snapshot);

}  // namespace ossa::projects

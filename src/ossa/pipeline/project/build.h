#pragma once

#include "ossa/pipeline/project/generators.h"

namespace ossa::projects {

struct BuildReport {
  std::vector<Step> steps;
  // Relative to the caller's working folder.
  std::vector<Path> written;  ///< An output that was right already is not written.
  std::vector<Path> removed;
};

/// `ossa build`: makes every output of a project, which is named by its file or its folder, from
/// one version of its inputs. If they change meanwhile, it starts again. A failed check is among a
/// step's failures, with everything written; a generator that waits for consent is too, with
/// nothing built. While this runs, the project's folder is the process's working folder.
BuildReport build(const Path& project, const Consent& consent);

}  // namespace ossa::projects

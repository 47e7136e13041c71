#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ossa/check/check.h"
#include "ossa/formats/format.h"

namespace ossa {

struct ClipOrigin {
  std::string clip;  ///< Its name in the result.
  std::string file;  ///< Or a `builtin:` name.
  /// Its name there. If empty or not found, it is `clip`, or else any clip of the file.
  std::string source_clip;
};

/// What a job was given.
struct Provenance {
  std::optional<Scene> character;  ///< As it was read, with its own clips.
  std::vector<ClipOrigin> clips;   ///< Those that the job added.
  ReadOptions read;                ///< For reading their files again.
  bool mended = false;             ///< Then --mend is not suggested.
};

/// Turns into warnings the failures that are not the job's doing:
/// - a fault of the rig that the character already had;
/// - skin that pinches, stretches or rolls, which is how the rig takes the clip, unless the job
///   made the weights and they tear;
/// - a fault of gear that the character already wore;
/// - a fault of a clip that its source shows too.
/// Inputs are checked, and sources read, only where something has failed.
void excuse_inherited(std::span<CheckResult> results, const Provenance& provenance,
                      const CheckOptions& options);

}  // namespace ossa

#pragma once

#include <string>
#include <vector>

#include "ossa/formats/format.h"
#include "ossa/motion/retarget.h"

namespace ossa {

struct AnimateOptions {
  Path map;                             ///< Of the character; empty to search for its body.
  Path source_map;                      ///< Of every motion file.
  std::vector<std::string> clip_globs;  ///< Source clips to take; all if there are none.
  Path clips_file;
  RetargetOptions retarget;
  bool replace = false;  ///< A new clip takes the place of the character's own of that name.
  bool drop_clips = false;
  std::vector<Path> not_motion;  ///< Files to pass over in folders, such as the job's own output.
};

struct AddedClip {
  std::string name;
  std::string source;  ///< The file that it came from.
  RetargetReport report;
};

struct AnimateReport {
  std::vector<AddedClip> clips;       ///< The last of the character's clips, in order.
  std::vector<std::string> failures;  ///< Clips, and files in folders, that had to be left out.
  std::vector<Path> inputs;           ///< Every file that was read.
};

/// Retargets the clips of each motion, which is a file, a folder or a `builtin:` name, onto the
/// character, in parallel. Both are humanoids, or creatures whose chains match. It is an Error if a
/// named file is bad, or if no clip at all is made.
AnimateReport animate(Scene& character, std::span<const std::string> motions,
                      const AnimateOptions& options, const ReadOptions& read, Warnings& warnings);

/// The same for clips that are already read.
AnimateReport animate(Scene& character, Scene motion, const AnimateOptions& options,
                      Warnings& warnings);

}  // namespace ossa

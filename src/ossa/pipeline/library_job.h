#pragma once

#include <string>
#include <vector>

#include "ossa/formats/format.h"
#include "ossa/perform/library/editor.h"

namespace ossa {

struct LibraryJob {
  Path folder;
  Path output;
  ReadOptions read;
  Path source_map;  ///< Of every motion file; empty to search each for its body.
  Path clips_file;
  Path limits;  ///< Of the checks; empty for the defaults.
};

struct LeftOut {
  std::string file;  ///< Relative to the job's folder.
  std::string clip;  ///< Empty if the whole file could not be used.
  std::string reason;
};

/// "walks/a.bvh: clip "a": left knee pops by 40 degrees".
std::string describe(const LeftOut& left_out);

struct LibraryReport {
  std::vector<perform::EditedClip> clips;  ///< In the library's order.
  std::vector<LeftOut> left_out;
  std::vector<Path> written;
};

/// `ossa library build`: makes a clip library of every take below a folder. It is an Error if none
/// of them can be kept.
LibraryReport build_library(const LibraryJob& job, Warnings& warnings);

}  // namespace ossa

#pragma once

#include <map>
#include <optional>

#include "ossa/base/file.h"

// The layout of the 100STYLE dataset (Mason, Starke and Komura 2022): a folder for each style, with
// a file such as Angry_FW.bvh for each gait, and one table of the frames that are worth having.
namespace ossa::corpus {

inline constexpr std::string_view frame_cuts_name = "Frame_Cuts.csv";

struct StyledTake {
  std::string style;
  std::string_view gait;  ///< In words: "forward_walk".
};

/// Empty unless the file is named in that way.
std::optional<StyledTake> styled_take(const Path& file);

/// From `start` up to `stop`, which is left out.
struct FrameCut {
  int start = 0;
  int stop = 0;

  bool operator==(const FrameCut&) const = default;
};

/// By the stem of a take's file, in lower case.
using FrameCuts = std::map<std::string, FrameCut>;

/// Reads the columns STYLE_NAME, FW_START, FW_STOP and so on. "N/A" stands for no take.
FrameCuts parse_frame_cuts(std::string_view bytes);

}  // namespace ossa::corpus

#pragma once

#include "ossa/pipeline/sheet.h"

namespace ossa {

struct VideoOptions {
  float fps = 30;
  bool turntable = false;  ///< The camera goes once round each clip, which repeats if it is short.

  bool operator==(const VideoOptions&) const = default;
};

struct SheetVideo : SheetFacts {
  std::size_t frames = 0;
};

/// Writes the chosen clips one after another, with a picture for each input and side in every
/// frame. Inputs get their clips as on a contact sheet; `options.moments` is not used.
SheetVideo write_sheet_video(std::span<const SheetInput> inputs, const Path& path,
                             const SheetOptions& options, const VideoOptions& video,
                             Warnings& warnings);

}  // namespace ossa

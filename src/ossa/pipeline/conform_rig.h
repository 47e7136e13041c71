#pragma once

#include <optional>

#include "ossa/formats/format.h"
#include "ossa/rig/convert/convert.h"

namespace ossa {

/// What `--height` and `--skeleton` ask of a character.
struct ConformOptions {
  std::optional<float> height_m;
  std::optional<SkeletonFamily> skeleton;
};

struct ConformReport {
  float height_m = 0;  ///< As it now stands; 0 if nothing was asked.
  float scale = 1;
  bool turned = false;
  std::optional<ConvertReport> converted;
};

/// Brings a character that was rigged elsewhere to the size, bearing and skeleton asked for, with
/// its clips. `read` is what it was read with: its `up` and `facing` say how the character stands
/// in its file, and are made good here if the reader had no use for them.
ConformReport conform_rig(Scene& scene, const ConformOptions& options, const ReadOptions& read,
                          Warnings& warnings);

/// Says so if no character is likely to be that tall, as when its file has the wrong unit.
void warn_of_height(float height_m, Warnings& warnings);

}  // namespace ossa

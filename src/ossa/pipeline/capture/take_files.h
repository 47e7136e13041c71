#pragma once

#include "ossa/base/file.h"

namespace ossa {

/// What is written beside a captured clip, under its stem.
struct TakeFiles {
  explicit TakeFiles(const Path& clip)
      : bvh(Path(clip).replace_extension(".bvh")),
        sidecar(Path(clip).replace_extension(".json")),
        landmarks(Path(clip).replace_extension(".landmarks.json")),
        review(Path(clip).replace_extension(".review.mp4")) {}

  /// Whether files of these names come from a capture. Its landmarks are the first to be written.
  bool are_captured() const {
    std::error_code unseen;
    return std::filesystem::exists(landmarks, unseen);
  }

  Path bvh;
  Path sidecar;
  Path landmarks;
  Path review;
};

}  // namespace ossa

#pragma once

#include <optional>
#include <span>

#include "ossa/base/error.h"
#include "ossa/base/file.h"
#include "ossa/mocap/landmarks.h"

namespace ossa::mocap {

/// For what a file of another estimator does not say.
struct LandmarkHints {
  float fps = 30;
  std::optional<Vec2> picture_size;
  std::optional<int> person;  ///< From 1, left to right; by default the largest.
  std::optional<Vec3> up;     ///< A signed axis of a TRC file; by default the body shows it.
};

/// Reads Ossa's landmarks file, COCO-style keypoints or a TRC file. See docs/landmarks.md.
std::vector<View> read_landmarks(const Path& path, const LandmarkHints& hints, Warnings& warnings);
std::vector<View> read_landmarks(const Path& path);
/// The same from a file's content, whose kind is told from itself. Errors do not name the file.
std::vector<View> decode_landmarks(std::string_view bytes, const LandmarkHints& hints,
                                   Warnings& warnings);

/// Ossa's landmarks file, from which every number comes back exactly.
std::string encode_landmarks(std::span<const View> views);
void write_landmarks(const Path& path, std::span<const View> views);

/// Drops the digits that are far below any estimator's noise, which halves the file.
void round_landmarks(View& view);

}  // namespace ossa::mocap

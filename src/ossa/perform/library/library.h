#pragma once

#include <string>
#include <vector>

#include "ossa/model/scene.h"
#include "ossa/perform/library/intent.h"

namespace ossa::perform {

/// Where a library's clip was cut from.
struct ClipOrigin {
  std::string file;  ///< Relative to the folder that the library was built from.
  std::string sha256;
  std::string clip;
  TimeRange range;        ///< In seconds from that clip's first key.
  std::string tagged_by;  ///< "name" or "motion".
  std::string copyright;  ///< As the file states it, if it does.
};

struct LibraryClip {
  int clip = none;  ///< In the library's scene. That Clip holds the contacts and the loop flag.
  /// Empty for a clip that is none of the eight, such as a dance.
  std::optional<Intent> intent;
  float speed_m_s = 0;  ///< Over the ground, on the library's own body.
  int cycles = 0;       ///< Of a gait: how many left-and-right pairs of steps it holds.
  ClipOrigin origin;
};

/// Clips on one humanoid, ready to be retargeted. Every clip starts at time zero over the origin,
/// facing +Z, with its travel on the hips. A gait starts as its left foot lands, goes along +Z and
/// holds whole cycles, as the procedural walk and run do.
struct ClipLibrary {
  Scene scene;                     ///< Has `declared_roles`.
  std::vector<LibraryClip> clips;  ///< Of those with one intent, the best comes first.
};

/// The clip to play for an intent, or null.
const LibraryClip* find_clip(const ClipLibrary& library, Intent intent);

/// Reads the tags that `pack_library` left in a scene. One without them, or with those of a later
/// version, is an Error that says what to do.
ClipLibrary open_library(Scene scene);

/// The library as a scene whose glTF extras hold the tags.
Scene pack_library(ClipLibrary library);

}  // namespace ossa::perform

#pragma once

#include <optional>

#include "ossa/corpus/schema.h"
#include "ossa/media/bitmap.h"

// What another program has estimated of the people in photographs, as docs/corpus-import.md
// describes it. Space is the camera's: metres, X right, Y down, Z ahead.
namespace ossa::corpus {

struct EstimatedPerson {
  std::string identity;  ///< People of one name are one identity; empty for a stranger.
  anny::Phenotype phenotype;
  std::optional<float> stature_m;  ///< In place of the phenotype's `height`.
  Vec3 position;                   ///< Of the hips.
  ByJoint<Quat> rotations;         ///< The first is from the body's axes to the camera's.
};

struct Photograph {
  SourceRow source;  ///< Its `path` is as the estimates give it.
  int line = 0;
  std::optional<PixelSize> size;
  Vec2 focal_px;
  std::optional<Vec2> centre_px;
  std::optional<Split> split;
  std::vector<EstimatedPerson> people;
};

struct Estimates {
  SourceRow model;
  std::vector<Photograph> photographs;
};

/// JSON Lines: the model, and then a photograph a line. An Error names the line and the key.
Estimates parse_estimates(std::string_view bytes);

}  // namespace ossa::corpus

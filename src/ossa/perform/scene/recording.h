#pragma once

#include "ossa/model/pose.h"
#include "ossa/perform/scene/stage.h"

namespace ossa::perform {

/// How a body has changed since the frame before. The first frame repeats the second's.
struct BodyChange {
  int joints_moved = 0;    ///< Of the humanoid's, less its jaw and eyes.
  float rotation_rad = 0;  ///< The largest of any of them, from its parent.
  float translation_m = 0;
  float root_travel_m = 0;
  bool reached_skin = false;  ///< Whether a joint that moved carries any mesh.
  float seen_rad = 0;         ///< The largest rotation of one that does, below the neck.
};

struct RecordedFrame {
  Transform placement;
  Pose local;
  std::vector<float> morph_weights;
  Decision decision;
  bool speaking = false;
  bool listening = false;
  MouthShape mouth{};
  BodyChange change;
};

/// One player's whole performance.
struct Recording {
  std::string name;
  std::shared_ptr<const Repertoire> repertoire;
  float fps = 0;
  std::vector<RecordedFrame> frames;

  float time_of(std::size_t frame) const { return frame / static_cast<double>(fps); }
};

/// Plays the stage from its start, and gives a recording of each player.
std::vector<Recording> record_stage(Stage& stage, int frames, float fps);

/// The recording as a clip of the character's own scene, with its feet's contacts and without its
/// placement. What never leaves its rest has no keys.
Clip recorded_clip(const Recording& recording);

}  // namespace ossa::perform

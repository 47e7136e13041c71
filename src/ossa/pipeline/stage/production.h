#pragma once

#include "ossa/media/wav.h"
#include "ossa/perform/scene/stage.h"
#include "ossa/pipeline/stage/assets.h"

namespace ossa::staging {

/// Scenery, which does not move.
struct SetPiece {
  std::string name;
  Scene scene;
  Transform placement;
  bool is_ground = false;  ///< The cast walks on it.
};

/// A camera, from its time to the next one's.
struct Shot {
  float start_s = 0;
  std::vector<perform::Target> subjects;  ///< The whole cast if there are none.
  /// Without one, the camera follows at whatever distance shows its subjects.
  std::optional<Vec3> position;
  std::optional<Vec3> end_position;  ///< To which it moves during the shot.
  float from_rad = radians(20);      ///< The side from which it follows, as a heading.
  float pitch_rad = radians(8);
  float fov_rad = radians(30);  ///< Vertical.
  float zoom = 1;               ///< Above 1 it follows closer, keeping the heads in view.
};

/// What is heard and read of one line.
struct Speech {
  int player = none;
  float start_s = 0;
  float end_s = 0;
  std::string text;
  Sound sound;  ///< Empty for a line that is only mimed.
};

/// A scene file with everything that it names, verified and loaded.
struct Production {
  perform::Stage stage;
  float duration_s = 0;
  std::optional<float> fps;
  PixelSize size;
  std::vector<SetPiece> set;
  std::vector<Shot> shots;       ///< By time; the first starts at zero.
  std::vector<Speech> speeches;  ///< By time.
  Assets assets;
};

Production open_production(const Path& scene, const ReadOptions& read, Warnings& warnings);

}  // namespace ossa::staging

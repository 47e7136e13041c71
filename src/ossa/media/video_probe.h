#pragma once

#include "ossa/media/tone_map.h"
#include "ossa/media/video_reader.h"

namespace ossa {

/// All that reading a video needs to know beforehand.
struct VideoProbe {
  Path path;
  VideoInfo info;
  Transfer transfer = Transfer::standard;
  /// From the start of the file, which may be its sound's, to the first picture.
  float lead_s = 0;
  bool has_fps_mode = true;  ///< Whether this ffmpeg has that option; before it there was -vsync.
};

/// As `probe_video`.
VideoProbe examine_video(const Path& path);

}  // namespace ossa

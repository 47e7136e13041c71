#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "ossa/base/error.h"
#include "ossa/base/file.h"
#include "ossa/media/bitmap.h"

namespace ossa {

/// Whether the extension is that of a video that can be written: ".mp4" or ".gif".
bool is_video_file(const Path& path);

/// Frames that are drawn only as the encoder asks for them, in order, so that memory does not grow
/// with their number.
struct VideoFrames {
  std::size_t count = 0;
  float fps = 30;
  std::function<Bitmap(std::size_t frame)> draw;  ///< All of one size. Alpha is ignored.
  // Further tracks of an MP4, as the bytes of their files; empty for none.
  std::string wav;
  std::string webvtt;
};

/// Encodes with the `ffmpeg` on PATH, beside the final name, and then renames. An MP4 is H.264,
/// or else warned of, and padded to even sides; a GIF loops. Returns the size of its pictures.
PixelSize write_video(const Path& path, const VideoFrames& frames, Warnings& warnings);

}  // namespace ossa

#include "ossa/media/video.h"

#include "ossa/base/error.h"
#include "ossa/base/process.h"
#include "ossa/base/staged_file.h"
#include "ossa/base/temporary.h"
#include "ossa/base/text.h"
#include "ossa/media/ffmpeg.h"

namespace ossa {
namespace {

using namespace ffmpeg;

/// A GIF counts in hundredths of a second, and browsers slow down any frame shorter than two.
constexpr float fastest_gif_fps = 50;

/// Gives what it printed. `next_input` may be empty.
std::string run_ffmpeg(const Words& words,
                       const std::function<std::string_view()>& next_input = {}) {
  bool started = false;
  const ProcessOptions options{.next_input = [&] {
    started = true;
    return next_input ? next_input() : std::string_view();
  }};
  ProcessResult result;
  try {
    result = run_process("ffmpeg", Words{"-nostdin", "-loglevel", "error", "-y"} + words, options);
  } catch (const Error& error) {
    if (started) throw;
    fail("{}; video needs ffmpeg on PATH, so install it, or write a .png", error.what());
  }
  if (result.succeeded()) return std::move(result.output);
  const std::string_view said = trim(result.errors);
  fail("ffmpeg {}: {}", describe_end(result), said.substr(0, said.find('\n')));
}

/// Feeds the frames to an ffmpeg that does `output` with them, and returns their size.
PixelSize encode(const VideoFrames& frames, const Words& output) {
  Bitmap picture = frames.draw(0);
  const PixelSize size = picture.size;
  const Words input{"-f",
                    "rawvideo",
                    "-pixel_format",
                    "rgb0",
                    "-video_size",
                    fmt::format("{}x{}", size.width, size.height),
                    "-framerate",
                    fmt::format("{}", frames.fps),
                    "-i",
                    "pipe:0"};
  std::size_t sent = 0;
  run_ffmpeg(input + output, [&]() -> std::string_view {
    if (sent == frames.count) return {};
    if (sent > 0) picture = frames.draw(sent);
    if (picture.size != size) fail("frame {} is not of the size of the first", sent);
    ++sent;
    return {reinterpret_cast<const char*>(picture.pixels.data()), size.area() * sizeof(Pixel)};
  });
  if (sent < frames.count) fail("ffmpeg stopped at frame {} of {}", sent, frames.count);
  return size;
}

/// Left to itself, an ffmpeg without x264 would write MPEG-4 at 200 kbit/s.
Words mp4_codec(Warnings& warnings) {
  const std::string encoders = run_ffmpeg({"-encoders"});
  const auto has = [&](std::string_view name) { return encoders.find(name) != std::string::npos; };
  if (has(" libx264 ")) return {"-c:v", "libx264", "-preset", "veryfast", "-crf", "18"};
  if (has(" libopenh264 ")) return {"-c:v", "libopenh264", "-b:v", "8M"};
  warn(warnings,
       "this ffmpeg cannot encode H.264, so the video is MPEG-4, which browsers do not play; "
       "install one with libx264");
  return {"-c:v", "mpeg4", "-q:v", "2"};
}

PixelSize encode_mp4(const VideoFrames& frames, const Path& file, const Words& codec) {
  // What every player takes: even sides, 4:2:0 and stated colours.
  const std::string filters =
      "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p,"
      "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
  // The encoder's bytes depend on its number of threads, which is therefore fixed.
  const Words output{"-vf",       filters,      "-threads", "2",   "-bitexact",
                     "-movflags", "+faststart", "-f",       "mp4", as_file(file)};
  const TemporaryFolder folder;
  Words inputs, tracks{"-map", "0"};
  int count = 0;
  const auto add_track = [&](const std::string& bytes, const char* name, const Words& coding) {
    if (bytes.empty()) return;
    write_file(folder / name, bytes);
    inputs = inputs + Words{"-i", as_file(folder / name)};
    tracks = tracks + Words{"-map", std::to_string(++count)} + coding;
  };
  add_track(frames.wav, "sound.wav", {"-c:a", "aac"});
  add_track(frames.webvtt, "words.vtt", {"-c:s", "mov_text"});
  const PixelSize size = encode(frames, inputs + tracks + codec + output);
  return {size.width + size.width % 2, size.height + size.height % 2};
}

/// One palette for all frames is known only after the last. They wait on disk, where a single pass
/// would hold them in memory.
PixelSize encode_gif(const VideoFrames& frames, const Path& file) {
  const TemporaryFolder folder;
  const std::string film = as_file(folder / "frames.nut"), colors = as_file(folder / "colors.nut");
  const PixelSize size =
      encode(frames, {"-c:v", "ffv1", film, "-vf", "palettegen", "-c:v", "rawvideo", colors});
  run_ffmpeg({"-i", film, "-i", colors, "-lavfi", "paletteuse=dither=bayer:bayer_scale=5",
              "-bitexact", "-f", "gif", as_file(file)});
  return size;
}

}  // namespace

bool is_video_file(const Path& path) {
  return extension_of(path) == ".mp4" || extension_of(path) == ".gif";
}

PixelSize write_video(const Path& path, const VideoFrames& frames, Warnings& warnings) {
  return with_context(to_string(path), [&] {
    const bool is_gif = extension_of(path) == ".gif";
    if (!is_video_file(path)) fail("is no video; name an .mp4 or a .gif");
    if (frames.count == 0) fail("a video needs at least one frame");
    if (is_gif && frames.fps > fastest_gif_fps) {
      fail("a GIF plays at most {} frames a second; ask for fewer, or write an .mp4",
           fastest_gif_fps);
    }
    const StagedFile staged(path);
    staged.write("");
    const PixelSize size = is_gif ? encode_gif(frames, staged.temporary())
                                  : encode_mp4(frames, staged.temporary(), mp4_codec(warnings));
    staged.publish();
    return size;
  });
}

}  // namespace ossa

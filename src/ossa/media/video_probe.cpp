#include "ossa/media/video_probe.h"

#include <bit>
#include <sstream>

#include "ossa/base/error.h"
#include "ossa/base/process.h"
#include "ossa/base/text.h"
#include "ossa/media/codec.h"
#include "ossa/media/ffmpeg.h"

namespace ossa {
namespace {

using namespace ffmpeg;

ProcessResult run(const char* program, const Words& words) {
  try {
    return run_process(program, Words{"-loglevel", "error"} + words, {std::chrono::minutes(5)});
  } catch (const Error& error) {
    fail("{}; reading video needs ffmpeg and ffprobe on PATH, so install ffmpeg", error.what());
  }
}

/// ffprobe's flat listing, whose lines are like `streams.stream.0.width=1920`.
class Listing {
 public:
  explicit Listing(const std::string& output) {
    std::istringstream lines(output);
    for (std::string key, value; std::getline(lines, key, '=') && std::getline(lines, value);) {
      std::erase(value, '"');
      values_[key] = trim(value);
    }
  }

  std::string text(const std::string& key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? "" : found->second;
  }

  /// Also reads "30000/1001" and "4:3". Zero for what is absent or unknown.
  double number(const std::string& key) const {
    std::istringstream in(text(key));
    in.imbue(std::locale::classic());
    double above = 0, below = 1;
    char sign = 0;
    if (in >> above >> sign) in >> below;
    return below == 0 ? 0 : above / below;
  }

  /// The prefixes of the keys of each item of a list.
  Words items(const std::string& list) const {
    Words prefixes;
    while (true) {
      std::string prefix = fmt::format("{}.{}.", list, prefixes.size());
      const auto next = values_.lower_bound(prefix);
      if (next == values_.end() || !next->first.starts_with(prefix)) return prefixes;
      prefixes.push_back(std::move(prefix));
    }
  }

 private:
  std::map<std::string, std::string> values_;
};

Listing list_streams(const Path& path) {
  std::error_code unseen;
  if (!std::filesystem::exists(path, unseen)) fail("no such file");
  if (!std::filesystem::is_regular_file(path, unseen)) fail("is not a regular file");
  if (std::filesystem::file_size(path, unseen) == 0) fail("is empty");
  const ProcessResult result = run(
      "ffprobe", Words{"-of", "flat", "-show_streams", "-show_format", "-show_library_versions"} +
                     input_file(path));
  if (result.succeeded()) return Listing(result.output);
  // The last line is "file:NAME: cause".
  std::string_view cause = trim(result.errors);
  if (const auto colon = cause.rfind(": "); colon != cause.npos) cause.remove_prefix(colon + 2);
  fail("is corrupt or is no video ({}); copy it from the camera again",
       cause.empty() ? "ffprobe " + describe_end(result) : valid_utf8(cause));
}

PixelSize shown_size(const Listing& listing, const std::string& stream) {
  double width = listing.number(stream + "width"), height = listing.number(stream + "height");
  if (const double aspect = listing.number(stream + "sample_aspect_ratio"); aspect > 0)
    (aspect > 1 ? width : height) *= std::max(aspect, 1 / aspect);
  if (width < 1 || height < 1) fail("is corrupt: its pictures have no size");
  if (width * height > max_image_pixels) fail("is too large, at {:.0f}x{:.0f}", width, height);
  for (const std::string& data : listing.items(stream + "side_data_list.side_data")) {
    if (std::abs(std::lround(listing.number(data + "rotation"))) % 180 == 90)
      std::swap(width, height);
  }
  return {static_cast<int>(std::lround(width)), static_cast<int>(std::lround(height))};
}

VideoProbe examine(const Path& path) {
  const Listing listing = list_streams(path);
  VideoProbe probe{path};
  std::string stream;
  for (const std::string& each : listing.items("streams.stream")) {
    const std::string type = listing.text(each + "codec_type");
    probe.info.has_sound |= type == "audio";
    const bool is_cover = listing.number(each + "disposition.attached_pic") != 0;
    if (stream.empty() && type == "video" && !is_cover) stream = each;
  }
  const std::string format = listing.text("format.format_name");
  if (format == "tty") fail("is text, not a video");  // Which ffmpeg would draw.
  if (stream.empty()) fail("has no picture{}", probe.info.has_sound ? ", only sound" : "");
  probe.info.size = shown_size(listing, stream);
  if (format == "image2" || format.ends_with("_pipe")) fail("is a still picture, not a video");

  probe.lead_s =
      std::max(0.0, listing.number(stream + "start_time") - listing.number("format.start_time"));
  probe.info.duration_s = listing.number(stream + "duration");
  if (probe.info.duration_s <= 0)
    probe.info.duration_s = std::max(0.0, listing.number("format.duration") - probe.lead_s);
  probe.info.fps = listing.number(stream + "avg_frame_rate");
  if (probe.info.fps <= 0) probe.info.fps = listing.number(stream + "r_frame_rate");

  const std::string transfer = listing.text(stream + "color_transfer");
  if (transfer == "smpte2084") probe.transfer = Transfer::pq;
  if (transfer == "arib-std-b67") probe.transfer = Transfer::hlg;
  probe.info.is_hdr = probe.transfer != Transfer::standard;
  for (const std::string& library : listing.items("library_versions.library_version")) {
    if (listing.text(library + "name") == "libavformat")
      probe.has_fps_mode = listing.number(library + "major") >= 60;
  }
  return probe;
}

}  // namespace

void require_ffmpeg() {
  for (const char* program : {"ffmpeg", "ffprobe"}) {
    const ProcessResult result = run(program, {"-version"});
    if (!result.succeeded()) fail("{} {}; install ffmpeg again", program, describe_end(result));
  }
}

VideoProbe examine_video(const Path& path) {
  return with_context(to_string(path), [&] { return examine(path); });
}

VideoInfo probe_video(const Path& path) { return examine_video(path).info; }

std::vector<float> read_sound(const Path& path, int samples_per_s, float max_duration_s) {
  const VideoProbe probe = examine_video(path);
  if (!probe.info.has_sound) return {};
  // Silence fills a late start and any gaps, so that a sample's number tells its time.
  const std::string filters = fmt::format("aresample={}:async=1:first_pts=0,atrim=start={:.6f}",
                                          samples_per_s, probe.lead_s);
  const ProcessResult result =
      run("ffmpeg", Words{"-nostdin", "-t", fmt::format("{:.6f}", probe.lead_s + max_duration_s)} +
                        input_file(path) +
                        Words{"-map", "0:a:0", "-af", filters, "-ac", "1", "-f",
                              std::endian::native == std::endian::little ? "f32le" : "f32be", "-"});
  if (!result.succeeded())
    fail("{}: its sound cannot be read: ffmpeg {}", to_string(path), describe_end(result));
  std::vector<float> samples(result.output.size() / sizeof(float));
  std::copy_n(result.output.data(), samples.size() * sizeof(float),
              reinterpret_cast<char*>(samples.data()));
  return samples;
}

}  // namespace ossa

#include "ossa/pipeline/library_job.h"

#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/base/sha256.h"
#include "ossa/base/text.h"
#include "ossa/base/unique_names.h"
#include "ossa/check/check.h"
#include "ossa/formats/io.h"
#include "ossa/pipeline/capture/take_files.h"
#include "ossa/pipeline/clip_names.h"
#include "ossa/pipeline/clip_settings.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/project/credits.h"
#include "ossa/pipeline/save.h"

namespace ossa {
namespace {

using perform::EditedClip;

/// One file of the folder, and all that came of it.
struct Source {
  Path path;
  std::string name;  ///< Relative to the folder.
  std::vector<Path> inputs;
  std::vector<EditedClip> clips;
  std::vector<LeftOut> left_out;
  Warnings warnings;
};

/// The clip's own name speaks first; then, for a lone take, its file's and its folders'.
std::optional<perform::NameMatch> match_names(const std::string& clip, const Source& source,
                                              bool is_alone) {
  std::optional<perform::NameMatch> match = perform::match_name(clip);
  for (Path path = to_path(source.name); is_alone && !match && !path.empty();
       path = path.parent_path()) {
    match = perform::match_name(to_string(path.stem()));
  }
  return match;
}

perform::ClipOrigin origin_of(const Source& source) {
  const std::string bytes = read_file(source.path);
  projects::Credit credit = projects::stated_credit(bytes, source.path);
  std::vector<std::string> notices{credit["notice"], credit["author"], credit["licence"]};
  std::erase(notices, "");
  return {.file = source.name, .sha256 = sha256(bytes), .copyright = join(notices, "; ")};
}

class Librarian {
 public:
  explicit Librarian(const LibraryJob& job) : job_(job) {
    if (!job.clips_file.empty()) rules_ = read_clip_rules(job.clips_file);
    if (!job.limits.empty()) {
      limits_ =
          with_context(to_string(job.limits), [&] { return parse_limits(read_file(job.limits)); });
    }
  }

  const Scene& skeleton() const { return editor_.skeleton(); }

  void work_on(Source& source) const {
    Scene motion = read_scene(source.path, job_.read, source.warnings);
    source.inputs = motion.origin.files;
    // A library moves bodies. Faces follow the dialogue.
    for (Clip& clip : motion.clips) clip.morph_channels.clear();
    tidy_takes(motion.clips, to_string(source.path.stem()));
    if (motion.clips.empty()) {
      warn(source.warnings, "{}: skipped, since it holds no motion of a body", source.name);
      return;
    }
    const Rig rig = measure_rig(motion, require_humanoid(motion, job_.source_map));
    const Performer performer(rig);
    const perform::ClipOrigin origin = origin_of(source);
    for (const Clip& take : motion.clips) {
      for (const ClipOrder& order : apply_rules(rules_, take.name, {})) {
        try {
          source.clips.push_back(make_clip(performer, take, order, origin, source));
        } catch (const Error& error) {
          source.left_out.push_back({source.name, order.name, error.what()});
        }
      }
    }
  }

 private:
  EditedClip make_clip(const Performer& performer, const Clip& take, const ClipOrder& order,
                       perform::ClipOrigin origin, Source& source) const {
    Clip whole = editor_.normalise(performer, take, order.options);
    whole.name = order.name;
    require_sound(whole, {"clip"});
    Warnings warnings;
    const bool is_alone = performer.rig->scene->clips.size() == 1;
    EditedClip edited = editor_.edit(whole, match_names(order.name, source, is_alone), warnings);
    require_sound(edited.clip, {"clip", "feet"});
    add_warnings(source.warnings, fmt::format("{}: clip \"{}\"", source.name, order.name),
                 warnings);

    const float trimmed_s = order.options.trim ? order.options.trim->first : 0;
    const TimeRange range = edited.tags.origin.range;
    origin.clip = take.name;
    origin.range = {trimmed_s + range.start_s, trimmed_s + range.end_s};
    origin.tagged_by = edited.tags.origin.tagged_by;
    edited.tags.origin = std::move(origin);
    return edited;
  }

  void require_sound(const Clip& clip, std::vector<std::string> checks) const {
    Scene scene = skeleton();
    scene.clips = {clip};
    const CheckOptions options{
        .checks = std::move(checks), .limits = limits_, .humanoid = editor_.body()};
    for (const CheckResult& result : check_scene(scene, options)) {
      if (result.status != Status::fail) continue;
      fail("it fails the {} check: {}; --clips can trim that part off", result.name,
           describe_place(result.places.front()));
    }
  }

  const LibraryJob& job_;
  perform::ClipEditor editor_;
  std::vector<ClipRule> rules_;
  CheckLimits limits_;
};

/// A capture leaves its take as a clip, and again as a BVH beside that.
bool repeats_capture(const Path& file, std::span<const Path> files) {
  const auto is_its_clip = [&](const Path& it) { return it != file && TakeFiles(it).bvh == file; };
  return extension_of(file) == ".bvh" && TakeFiles(file).are_captured() &&
         std::ranges::any_of(files, is_its_clip);
}

std::vector<Source> list_sources(const LibraryJob& job) {
  if (std::error_code ignored; !std::filesystem::is_directory(job.folder, ignored)) {
    fail("{}: no such folder; name the folder that holds the clips", to_string(job.folder));
  }
  std::vector<Source> sources;
  std::vector<Path> files = files_below(job.folder);
  std::erase_if(files,
                [&](const Path& it) { return !is_scene_file(it) || is_same_file(it, job.output); });
  for (const Path& file : files) {
    if (repeats_capture(file, files)) continue;
    const std::u8string name = file.lexically_relative(job.folder).generic_u8string();
    sources.push_back({file, valid_utf8(std::string(name.begin(), name.end()))});
  }
  if (sources.empty()) fail("{}: the folder holds no file that Ossa reads", to_string(job.folder));
  return sources;
}

/// Sorts the clips by preference and names each apart.
Scene bind_library(Scene skeleton, std::vector<EditedClip>& clips) {
  std::ranges::stable_sort(clips, {}, [](const EditedClip& it) {
    return std::tuple(!it.tags.intent, it.tags.intent, it.rank, it.seam_m);
  });
  perform::ClipLibrary library{std::move(skeleton)};
  UniqueNames names;
  for (EditedClip& it : clips) {
    it.clip.name = names.claim(it.clip.name);
    it.tags.clip = static_cast<int>(library.clips.size());
    library.scene.clips.push_back(it.clip);
    library.clips.push_back(it.tags);
  }
  return pack_library(std::move(library));
}

}  // namespace

std::string describe(const LeftOut& left_out) {
  const auto& [file, clip, reason] = left_out;
  // A reader's message names its file already.
  return !clip.empty()                      ? fmt::format("{}: clip \"{}\": {}", file, clip, reason)
         : reason.find(file) == reason.npos ? fmt::format("{}: {}", file, reason)
                                            : reason;
}

LibraryReport build_library(const LibraryJob& job, Warnings& warnings) {
  if (const std::string format = extension_of(job.output); format != ".glb" && format != ".gltf") {
    fail("{}: only glTF holds a library's tags; end the name in .glb", to_string(job.output));
  }
  const Librarian librarian(job);
  std::vector<Source> sources = list_sources(job);
  Progress progress("Cutting clips", sources.size());
  parallel_for(sources.size(), [&](std::size_t i) {
    try {
      librarian.work_on(sources[i]);
    } catch (const Error& error) {
      sources[i].left_out.push_back({sources[i].name, "", error.what()});
    }
    progress.advance();
  });

  LibraryReport report;
  std::vector<Path> inputs{job.source_map, job.clips_file, job.limits};
  for (Source& source : sources) {
    inputs.push_back(source.path);
    std::ranges::move(source.inputs, std::back_inserter(inputs));
    std::ranges::move(source.clips, std::back_inserter(report.clips));
    std::ranges::move(source.left_out, std::back_inserter(report.left_out));
    std::ranges::move(source.warnings, std::back_inserter(warnings));
  }
  if (report.clips.empty()) {
    std::vector<std::string> reasons(report.left_out.size());
    std::ranges::transform(report.left_out, reasons.begin(),
                           [](const LeftOut& it) { return describe(it); });
    fail("{}: no clip could be kept: {}", to_string(job.folder),
         reasons.empty() ? "no file holds any, or all are skipped" : join(reasons, "; "));
  }
  const Scene library = bind_library(librarian.skeleton(), report.clips);
  report.written = save_files(encode_scene(library, job.output, {}, warnings), job.output, inputs);
  return report;
}

}  // namespace ossa

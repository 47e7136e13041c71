#include "ossa/pipeline/corpus/motions.h"

#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/base/text.h"
#include "ossa/corpus/planning/hundred_styles.h"
#include "ossa/formats/io.h"
#include "ossa/perform/library/library.h"
#include "ossa/pipeline/clip_names.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"

namespace ossa::corpus {
namespace {

/// One motion file, and all that came of it.
struct File {
  Input input;
  std::optional<FrameCut> cut;
  std::vector<SourceRow> sources;
  std::vector<ClipPoses> clips;  ///< One for each source.
  Warnings warnings;
  std::string failure;
};

void find_cuts(std::span<File> files) {
  std::map<Path, FrameCuts> tables;
  for (File& file : files) {
    const Path path = to_path(file.input.name);
    const std::vector<Path> over = files_over(file.input, frame_cuts_name);
    if (over.empty() || !styled_take(path)) continue;
    const std::string table = to_string(over.back());
    FrameCuts& cuts = tables[over.back()];
    if (cuts.empty())
      cuts = with_context(table, [&] { return parse_frame_cuts(read_file(over.back())); });
    if (const auto cut = cuts.find(lower_case(to_string(path.stem()))); cut != cuts.end()) {
      file.cut = cut->second;
    } else {
      warn(file.warnings, "{}: {} has no frames for it, so all are used", file.input.name, table);
    }
  }
}

std::optional<std::pair<float, float>> seconds_of(const std::optional<FrameCut>& cut,
                                                  const Clip& clip) {
  if (!cut) return std::nullopt;
  const float fps = frame_rate(clip);
  const long frames = std::lround(time_range(clip).duration_s() * fps) + 1;
  if (cut->start >= frames)
    fail("{} starts it at frame {}, but it has only {}", frame_cuts_name, cut->start, frames);
  return std::pair(cut->start / fps, (cut->stop - 1) / fps);
}

/// By clip, the hash of the file that `library build` cut it from. Empty for any other scene.
std::map<std::string, std::string> library_origins(const Scene& scene) try {
  const perform::ClipLibrary library = perform::open_library(scene);
  std::map<std::string, std::string> origins;
  for (const perform::LibraryClip& it : library.clips) {
    origins[library.scene.clips[it.clip].name] = it.origin.sha256;
  }
  return origins;
} catch (const Error&) {
  return {};
}

struct FileReader {
  const PoseFinder& find_poses;
  const MotionOptions& options;
  std::size_t most_of_a_clip;

  bool is_wanted(const Clip& clip) const {
    const auto matches = [&](const std::string& glob) { return matches_glob(glob, clip.name); };
    return !clip.channels.empty() &&
           (options.clip_globs.empty() || std::ranges::any_of(options.clip_globs, matches));
  }

  void add_clips(const Scene& scene, const Rig& rig, File& file) const {
    const Performer performer(rig);
    SourceRow source = describe_input(file.input, SourceKind::clip);
    if (const auto take = styled_take(to_path(file.input.name))) {
      source.style = valid_utf8(take->style);
      source.gait = take->gait;
    }
    std::vector<const Clip*> wanted;
    for (const Clip& clip : scene.clips) {
      if (is_wanted(clip)) wanted.push_back(&clip);
    }
    std::vector<ClipPoses> found(wanted.size());
    parallel_for(wanted.size(), [&](std::size_t c) {
      const Clip& clip = *wanted[c];
      found[c] = with_context(fmt::format("{}: clip \"{}\"", file.input.name, clip.name), [&] {
        return find_poses(performer, clip, seconds_of(file.cut, clip), most_of_a_clip);
      });
    });
    std::map<std::string, std::string> origins = library_origins(scene);
    std::vector<std::string> barren;
    for (std::size_t c = 0; c < wanted.size(); ++c) {
      source.name = valid_utf8(wanted[c]->name);
      if (found[c].poses.empty()) {
        barren.push_back(source.name);
        continue;
      }
      found[c].cut_from = origins[wanted[c]->name];
      file.sources.push_back(source);
      file.clips.push_back(std::move(found[c]));
    }
    if (barren.empty()) return;
    warn(file.warnings, "{}: no pose of {} is one that a body can hold on a floor", file.input.name,
         join(barren));
  }

  void operator()(File& file) const {
    const std::string& name = file.input.name;
    Scene scene = load_scene(name, options.read, file.warnings);
    tidy_takes(scene.clips, to_string(to_path(name).stem()));
    std::optional<Rig> rig;
    try {
      if (scene.clips.empty()) fail("{}: it holds no animation", name);
      Humanoid body = require_humanoid(scene, options.map);
      rig = with_context(name, [&] { return measure_rig(scene, std::move(body)); });
    } catch (const Error& error) {
      // A folder of clips may hold their character, or an animal.
      if (file.input.is_named) throw;
      warn(file.warnings, "skipped {}", error.what());
      return;
    }
    add_clips(scene, *rig, file);
  }
};

}  // namespace

Motions read_motions(const Template& body, const MotionOptions& options, Registrar& registrar,
                     Warnings& warnings) {
  std::vector<File> files;
  for (Input& input : list_inputs(options.names, is_scene_file))
    files.push_back({std::move(input)});
  find_cuts(files);

  // However many clips there are, only a few times the poses that are wanted are held.
  const PoseFinder finder(body);
  const FileReader read{finder, options, 3 * options.most_poses / files.size() + 1};
  Progress progress("Choosing poses", files.size());
  parallel_for(files.size(), [&](std::size_t f) {
    try {
      read(files[f]);
    } catch (const Error& error) {
      if (files[f].input.is_named) throw;
      files[f].failure = error.what();
    }
    progress.advance();
  });

  Motions motions;
  Warnings noted;
  for (File& file : files) {
    std::ranges::move(file.warnings, std::back_inserter(noted));
    if (!file.failure.empty()) motions.failures.push_back(file.failure);
    for (std::size_t c = 0; c < file.clips.size(); ++c) {
      motions.clips.push_back(std::move(file.clips[c]));
      motions.clips.back().source = registrar.add(file.input, std::move(file.sources[c]));
    }
  }
  if (motions.clips.empty()) {
    const Warnings& causes = motions.failures.empty() ? noted : motions.failures;
    fail("the motion gives no pose: {}",
         causes.empty() ? "no clip that moves a body is selected" : causes.back());
  }
  std::ranges::move(noted, std::back_inserter(warnings));
  return motions;
}

}  // namespace ossa::corpus

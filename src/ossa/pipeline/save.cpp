#include "ossa/pipeline/save.h"

#include "ossa/base/parallel.h"
#include "ossa/base/text.h"
#include "ossa/body/templates.h"
#include "ossa/formats/io.h"
#include "ossa/pipeline/delivery/anim_only.h"
#include "ossa/pipeline/delivery/textures.h"

namespace ossa {
namespace {

/// Adds the warnings of several files, each of which starts with its file's path. One that all the
/// files share is given once.
void merge_warnings(std::span<const Path> paths, std::span<const Warnings> noted,
                    Warnings& warnings) {
  const auto about = [&](std::size_t i) { return to_string(paths[i]) + ": "; };
  for (std::size_t i = 0; i < noted.size(); ++i) {
    for (const std::string& warning : noted[i]) {
      bool shared = noted.size() > 1 && warning.starts_with(about(i));
      const std::string text = shared ? warning.substr(about(i).size()) : "";
      for (std::size_t k = 0; shared && k < noted.size(); ++k) {
        shared = std::ranges::count(noted[k], about(k) + text) > 0;
      }
      if (!shared) warnings.push_back(warning);
      if (shared && i == 0) warn(warnings, "all {} files: {}", noted.size(), text);
    }
  }
}

std::vector<OutputFile> encode_each_clip(Scene scene, const SaveOptions& options,
                                         Warnings& warnings) {
  if (scene.clips.empty()) fail("--split clips: there are no clips; leave the flag out");
  const std::vector<std::string> names = clip_file_names(scene);
  const std::vector<Clip> clips = std::exchange(scene.clips, {});
  const char separator = options.target == nullptr ? '_' : options.target->clip_separator;
  std::vector<std::vector<OutputFile>> encoded(clips.size());
  std::vector<Warnings> noted(clips.size());
  std::vector<Path> paths(clips.size(), options.path.parent_path() / options.path.stem());
  parallel_for(clips.size(), [&](std::size_t i) {
    Scene one = scene;
    one.clips = {clips[i]};
    paths[i] += to_path(separator + names[i]);
    paths[i] += options.path.extension();
    encoded[i] = encode_scene(one, paths[i], options.write, noted[i]);
  });
  merge_warnings(paths, noted, warnings);
  std::vector<OutputFile> files;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    for (OutputFile& file : encoded[i]) {
      const auto earlier = std::ranges::find(files, file.path, &OutputFile::path);
      if (earlier == files.end()) {
        files.push_back(std::move(file));
      } else if (earlier->bytes != file.bytes) {
        fail("{}: two clips need a side file of this name; rename clip \"{}\"",
             to_string(file.path), clips[i].name);
      }
    }
  }
  return files;
}

}  // namespace

Scene delivered(Scene scene, const SaveOptions& options, Changes& changes, Warnings& warnings) {
  const Engine* engine = options.target;
  if (options.anim_only) keep_animation_only(scene, changes, warnings);
  if (engine != nullptr) {
    const std::string extension = extension_of(options.path);
    if (engine->extensions.find(extension + ' ') == std::string_view::npos) {
      warn(warnings, "the target {} does not read {}; it reads {}", engine->name, extension,
           trim(engine->extensions));
    }
    fit_to_engine(scene, *engine, changes, warnings);
  }
  if (engine != nullptr || options.max_texture > 0) {
    limit_textures(scene, {options.max_texture, engine == nullptr || engine->reads_webp}, changes,
                   warnings);
  }
  return scene;
}

std::vector<Path> save_scene(const Scene& scene, const SaveOptions& options,
                             std::span<const Path> inputs, Changes& changes, Warnings& warnings,
                             std::vector<OutputFile> companions) {
  if (options.write.compress && options.target != nullptr && !options.target->reads_meshopt) {
    fail("the target {} cannot read what --compress writes; leave one of them out",
         options.target->name);
  }
  const Scene fitted = delivered(scene, options, changes, warnings);
  std::vector<OutputFile> files = options.split_clips
                                      ? encode_each_clip(fitted, options, warnings)
                                      : encode_scene(fitted, options.path, options.write, warnings);
  if (!fitted.templates.empty() && !options.anim_only) {
    std::ranges::move(export_templates(fitted, options.path), std::back_inserter(files));
  }
  std::ranges::move(companions, std::back_inserter(files));
  return save_files(files, options.path, inputs);
}

std::vector<Path> save_files(std::span<const OutputFile> files, const Path& named,
                             std::span<const Path> inputs) {
  std::vector<Path> keep(inputs.begin(), inputs.end());
  std::erase_if(keep, [&](const Path& input) { return is_same_file(input, named); });
  write_files(files, keep);
  std::vector<Path> written;
  for (const OutputFile& file : files) written.push_back(file.path);
  return written;
}

}  // namespace ossa

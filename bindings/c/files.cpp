#include "cli/flags.h"
#include "job.h"
#include "ossa/formats/io.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"

using namespace ossa;
using namespace ossa::capi;
using cli::Outcome;

namespace {

template <class Read>
ossa_status load(const char* path, const char* const* flags, ossa_scene** out_scene,
                 char** out_report, const Read& read) {
  return guarded([&] {
    Job job("load", out_report);
    ossa_scene*& result = output(out_scene, "out_scene");
    required(path, "path");
    ReadOptions options;
    Path map;
    add_read_flags(job, options);
    job.option("--map", "FILE", "Humanoid map of the file", cli::into(map));
    return job.finish(flags, result, [&](Outcome& outcome) {
      Scene scene = read(options, outcome.warnings);
      if (!map.empty()) adopt_map(scene, map);
      return scene;
    });
  });
}

}  // namespace

ossa_status ossa_scene_load(const char* path, const char* const* flags, ossa_scene** out_scene,
                            char** out_report) {
  return load(path, flags, out_scene, out_report,
              [&](const ReadOptions& options, Warnings& warnings) {
                return load_scene(path, options, warnings);
              });
}

ossa_status ossa_scene_decode(const void* bytes, size_t size, const char* path,
                              const char* const* flags, ossa_scene** out_scene, char** out_report) {
  const auto decode = [&](const ReadOptions& options, Warnings& warnings) {
    const std::string_view content(static_cast<const char*>(required(bytes, "bytes")), size);
    return with_context(path, [&] {
      // The helper opens the file itself, and would not see these bytes.
      if (extension_of(to_path(path)).starts_with(".usd")) fail("USD is read from a file only");
      return decode_scene(content, to_path(path), options, warnings);
    });
  };
  return load(path, flags, out_scene, out_report, decode);
}

ossa_status ossa_scene_save(const ossa_scene* scene, const char* path, const char* const* flags,
                            char** out_report) {
  return guarded([&] {
    Job job("save", out_report);
    const auto object = object_of<SceneObject>(scene);
    SaveOptions options{to_path(required(path, "path"))};
    add_save_flags(job, options);
    job.drop("-o,--output");
    return job.finish(flags, [&](Outcome& outcome) {
      require_writable(options.path);
      outcome.written = save_scene(object->scene, options, object->scene.origin.files,
                                   outcome.changes, outcome.warnings);
    });
  });
}

ossa_status ossa_scene_free(ossa_scene* scene) { return free_handle<SceneObject>(scene); }

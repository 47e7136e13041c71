#include "cli/flags.h"
#include "cli/shape_flags.h"
#include "ossa/base/parse.h"
#include "ossa/formats/io.h"
#include "ossa/pipeline/frame.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"
#include "ossa/pipeline/reskeleton.h"

namespace ossa::cli {

Command convert_command() {
  struct Job {
    std::string input;
    std::vector<std::string> clips;
    std::optional<float> time_s;
    std::optional<SkeletonFamily> skeleton;
    Path map;
    RetargetOptions retarget;
    ShapeOptions shape;
    ReadOptions read;
    SaveOptions save;
  };
  const auto job = std::make_shared<Job>();
  Command command{"convert", "Change a file's format", "ossa convert walk.bvh -o walk.glb"};
  command.argument("IN", "File to read", into(job->input));
  add_save_flags(command, job->save);
  command.option("--clip", "GLOB", "Keep only the clips with this name; may be repeated",
                 into(job->clips), Option::Count::any);
  command.option(
      "--time", "SECONDS", "Write one posed frame, this long after the clip's start",
      parsed(job->time_s, [](std::string_view text) { return parse_number(text, 0, 1e6f); }));
  command.option("--skeleton", "FAMILY",
                 "Move the clips onto the joints of unreal, mixamo, vrm or godot",
                 parsed(job->skeleton, family_named));
  command.option("--map", "FILE", "Humanoid map of the input", into(job->map));
  add_shape_flags(command, job->shape);
  add_bake_shape_flag(command, job->shape);
  add_clip_flags(command, job->retarget);
  add_read_flags(command, job->read);
  command.run = [job](Outcome& outcome) {
    require_writable(job->save.path);
    if (!job->skeleton && job->retarget != RetargetOptions()) {
      fail("flags that change a clip need --skeleton; or use ossa retarget with a character");
    }
    Scene scene = load_scene(job->input, job->read, outcome.warnings);
    if (!job->map.empty()) adopt_map(scene, job->map);
    apply_shape(scene, job->shape);
    with_context(job->input, [&] { keep_clips(scene, job->clips); });
    if (job->skeleton) {
      scene = on_preset_skeleton(std::move(scene), *job->skeleton, job->map, job->retarget,
                                 outcome.warnings);
    }
    if (job->time_s) with_context(job->input, [&] { freeze_frame(scene, *job->time_s); });
    outcome.written =
        save_scene(scene, job->save, scene.origin.files, outcome.changes, outcome.warnings);
  };
  return command;
}

}  // namespace ossa::cli

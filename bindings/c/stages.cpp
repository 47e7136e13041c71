#include "cli/checking.h"
#include "cli/conform_flags.h"
#include "cli/flags.h"
#include "cli/gear_flags.h"
#include "cli/mend_flags.h"
#include "cli/rig_flags.h"
#include "cli/shape_flags.h"
#include "cli/skinning_flag.h"
#include "job.h"
#include "ossa/gear/props/fist.h"
#include "ossa/pipeline/animate.h"
#include "ossa/pipeline/check_loaded.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/rig/sockets.h"

using namespace ossa;
using namespace ossa::capi;
using cli::into;
using cli::Outcome;

namespace {

constexpr auto repeated = cli::Option::Count::any;

/// A job that changes a copy of a scene.
class Stage : public Job {
 public:
  Stage(std::string command, const ossa_scene* scene, ossa_scene** out_scene, char** out_report)
      : Job(std::move(command), out_report),
        result_(output(out_scene, "out_scene")),
        source_(object_of<SceneObject>(scene)) {}

  ossa_status apply(const char* const* flags, const std::function<void(Scene&, Outcome&)>& change) {
    return finish(flags, result_, [&](Outcome& outcome) {
      Scene scene = source_->scene;
      change(scene, outcome);
      return scene;
    });
  }

 private:
  ossa_scene*& result_;
  std::shared_ptr<SceneObject> source_;
};

/// So that saving the scene later overwrites none of them with a side file.
void note_inputs(Scene& scene, std::span<const Path> inputs) {
  if (scene.origin.files.empty()) return;  // The first file names the scene in messages.
  std::ranges::copy(inputs, std::back_inserter(scene.origin.files));
}

}  // namespace

ossa_status ossa_scene_retarget(const ossa_scene* character, const ossa_scene* motion,
                                const char* const* flags, ossa_scene** out_scene,
                                char** out_report) {
  return guarded([&] {
    Stage stage("retarget", character, out_scene, out_report);
    const auto source = object_of<SceneObject>(motion, "motion");
    AnimateOptions options;
    add_clip_flags(stage, options.retarget);
    stage.option("--clip", "GLOB", "Take only these clips", into(options.clip_globs), repeated);
    stage.option("--clips", "FILE", "TOML settings, clip by clip", into(options.clips_file));
    stage.flag("--replace", "Overwrite clips of the same name", cli::set(options.replace, true));
    stage.flag("--drop-clips", "Remove the character's own", cli::set(options.drop_clips, true));
    return stage.apply(flags, [&](Scene& scene, Outcome& outcome) {
      const AnimateReport report = animate(scene, source->scene, options, outcome.warnings);
      if (!worn_nodes(scene).empty()) keep_hands_closed(scene, require_humanoid(scene, {}));
      note_inputs(scene, report.inputs);
      outcome.failures = report.failures;
    });
  });
}

ossa_status ossa_scene_rig(const ossa_scene* scene, const char* const* flags,
                           ossa_scene** out_scene, char** out_report) {
  return guarded([&] {
    Stage stage("rig", scene, out_scene, out_report);
    RigOptions options;
    GameReadyOptions game_ready;
    add_rig_flags(stage, options);
    add_game_ready_flags(stage, game_ready);
    stage.drop("--lod");
    return stage.apply(flags, [&](Scene& character, Outcome& outcome) {
      if (character.meshes.empty()) fail("{}: there is no mesh to rig", label_of(character));
      const RigReport report = rig_character(character, options, {}, outcome.warnings);
      describe(report, outcome);
      describe(make_game_ready(character, game_ready), outcome);
      note_inputs(character, report.inputs);
      const auto& files = character.origin.files;
      outcome.written = save_files(report.files, {}, files.empty() ? report.inputs : files);
    });
  });
}

ossa_status ossa_scene_mend(const ossa_scene* scene, const char* const* flags,
                            ossa_scene** out_scene, char** out_report) {
  return guarded([&] {
    Stage stage("mend", scene, out_scene, out_report);
    std::optional options = MendOptions();
    add_mend_flags(stage, options);
    return stage.apply(flags, [&](Scene& character, Outcome& outcome) {
      with_context(label_of(character), [&] {
        describe(mend_character(character, *options, outcome.warnings), outcome);
      });
    });
  });
}

ossa_status ossa_scene_dress(const ossa_scene* scene, const char* const* flags,
                             ossa_scene** out_scene, char** out_report) {
  return guarded([&] {
    Stage stage("dress", scene, out_scene, out_report);
    DressJob job;
    job.save.path = "in memory.glb";  // Like glTF, memory holds how each item is worn.
    stage.option("--wear", "FILE", "Put on a garment",
                 into(job.requests, GearRequest::Kind::garment), repeated);
    add_gear_flags(stage, job);
    add_read_flags(stage, job.read);
    return stage.apply(flags, [&](Scene& body, Outcome& outcome) {
      job.body = label_of(body);
      describe(dress_scene(body, job, outcome.warnings), outcome);
    });
  });
}

ossa_status ossa_scene_check(const ossa_scene* scene, const char* const* flags, char** out_report) {
  return guarded([&] {
    Job job("check", out_report);
    const auto source = object_of<SceneObject>(scene);
    CheckJob check{.input = label_of(source->scene)};
    job.option("--only", "CHECK", "Run only this check", into(check.checks), repeated);
    job.option("--clip", "GLOB", "Check only these clips", into(check.clip_globs), repeated);
    add_check_flags(job, check.settings);
    add_skinning_flag(job, check.skinning);
    return job.finish(flags, [&](Outcome& outcome) {
      const CheckReport report = check_loaded(source->scene, check, outcome.warnings);
      add_checks(report, outcome);
      for (const OutputFile& file : report.files) outcome.written.push_back(file.path);
    });
  });
}

ossa_status ossa_scene_set_shape(const ossa_scene* scene, const ossa_morph_weight* shape,
                                 size_t count, const char* const* flags, ossa_scene** out_scene,
                                 char** out_report) {
  return guarded([&] {
    Stage stage("shape", scene, out_scene, out_report);
    ShapeOptions options;
    add_shape_flags(stage, options);
    add_bake_shape_flag(stage, options);
    stage.drop("--shape");
    for (const auto& it : array_of<const ossa_morph_weight>(shape, count, count, "shape")) {
      options.shape.push_back(
          {required(it.morph, "a morph"), finite_number(it.weight, "a weight")});
    }
    return stage.apply(flags, [&](Scene& body, Outcome&) {
      // No weights mean the base body here, where to `apply_shape` they mean no change.
      const auto first = std::ranges::find(body.morphs, MorphKind::shape, &Morph::kind);
      if (count == 0 && options.template_name.empty() && first != body.morphs.end()) {
        options.shape = {{first->name, 0}};
      }
      apply_shape(body, options);
    });
  });
}

ossa_status ossa_scene_set_sockets(const ossa_scene* scene, const ossa_socket_pin* pins,
                                   size_t count, ossa_scene** out_scene, char** out_report) {
  return guarded([&] {
    Stage stage("sockets", scene, out_scene, out_report);
    std::vector<SocketPin> pinned;
    for (const auto& it : array_of<const ossa_socket_pin>(pins, count, count, "pins")) {
      pinned.push_back({required(it.socket, "a socket"), finite_point(it.position, "a position")});
    }
    return stage.apply(nullptr, [&](Scene& body, Outcome&) {
      add_sockets(body, require_humanoid(body, {}), pinned);
    });
  });
}

#include "ossa/pipeline/make.h"

#include "ossa/formats/io.h"
#include "ossa/gear/props/fist.h"
#include "ossa/pipeline/frame.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"
#include "ossa/pipeline/sheet.h"
#include "ossa/pipeline/skinning.h"

namespace ossa {
namespace {

/// "hero.png" beside "hero.glb". A texture often has that name, and then it is "hero.sheet.png".
Path sheet_path(const Path& output, const Scene& scene, std::span<const Path> inputs) {
  const Path plain = Path(output).replace_extension(".png");
  const bool taken =
      std::ranges::any_of(inputs, [&](const Path& it) { return is_same_file(it, plain); }) ||
      (!scene.images.empty() && extension_of(output) == ".gltf");
  return taken ? Path(output).replace_extension(".sheet.png") : plain;
}

/// Then --up and --facing are meant for it, and not for a character whose file states its own.
bool may_lack_axes(const std::string& motion) {
  std::error_code ignored;
  return extension_of(to_path(motion)) == ".bvh" ||
         std::filesystem::is_directory(to_path(motion), ignored);
}

bool asks_for_change(const MakeJob& job) {
  const GameReadyOptions& game = job.game_ready;
  return job.rig->conform.height_m || job.rig->conform.skeleton || job.read.up || job.read.facing ||
         !job.rig->hints.empty() || game.sockets || game.max_triangles || !game.lods.empty();
}

class Maker {
 public:
  Maker(const MakeJob& job, Warnings& warnings)
      : job_(job), warnings_(warnings), made_{load_scene(job.character, job.read, warnings)} {}

  bool has_mesh() const { return !scene_.meshes.empty(); }

  MakeReport run() && {
    if (!job_.animate.map.empty()) adopt_map(scene_, job_.animate.map);
    provenance_ = {.character = scene_, .read = job_.read};
    apply_shape(scene_, job_.shape);
    if (job_.rig) rig();
    choose_skinning(scene_, job_.skinning);
    add_motion();
    if (job_.mend || (has_new_limbs() && !job_.motions.empty())) mend_skin();
    add_gear();
    made_.game_ready = make_game_ready(scene_, job_.game_ready);
    gather(scene_.origin.files, {});
    if (!job_.game_ready.lods.empty()) add_lods();

    Scene as_played = scene_;
    choose_skinning(as_played, job_.skinning, job_.save.target);
    if (job_.checks) check(as_played);
    if (job_.sheet) draw(as_played);
    made_.written =
        save_scene(scene_, job_.save, inputs_, made_.changes, warnings_, std::move(companions_));
    return std::move(made_);
  }

 private:
  bool is_fitted() const { return made_.rig && made_.rig->method == RigMethod::fitted; }

  bool has_new_limbs() const {
    return is_fitted() || (made_.rig && made_.rig->like && find_upright_body(scene_));
  }

  void gather(std::span<const Path> inputs, std::span<const OutputFile> files) {
    std::ranges::copy(inputs, std::back_inserter(inputs_));
    std::ranges::copy(files, std::back_inserter(companions_));
  }

  void rig() {
    RigOptions options = *job_.rig;
    if (job_.mend) options.mend = {job_.mend->twist, job_.mend->half_angles};
    options.like_clips = !job_.animate.drop_clips;
    ReadOptions read = job_.read;
    if (std::ranges::any_of(job_.motions, may_lack_axes)) read.up = read.facing = std::nullopt;
    made_.rig = rig_character(scene_, options, read, warnings_);
    if (made_.rig->made_weights()) {
      // The skin is now the job's own doing, but not the clips that came with the skeleton.
      provenance_.character.reset();
      const std::string& source = made_.rig->like ? options.like : job_.character;
      for (const Clip& clip : scene_.clips) provenance_.clips.push_back({clip.name, source});
    }
    provenance_.mended = is_fitted();
    gather(made_.rig->inputs, made_.rig->files);
  }

  void add_motion() {
    AnimateOptions options = job_.animate;
    if (job_.motions.empty()) {
      if (options.retarget != RetargetOptions() || !options.clips_file.empty()) {
        fail("flags that change clips need a motion; name the character again to change its own");
      }
      if (!options.clip_globs.empty()) keep_clips(scene_, options.clip_globs);
      if (options.drop_clips) scene_.clips.clear();
      return;
    }
    options.map.clear();  // The scene has adopted it, and its joints may have been renamed since.
    options.not_motion = {to_path(job_.character), job_.save.path};
    made_.motion = animate(scene_, job_.motions, options, job_.read, warnings_);
    gather(made_.motion.inputs, {});
    if (!worn_nodes(scene_).empty()) keep_hands_closed(scene_, require_humanoid(scene_, {}));
    for (const AddedClip& it : made_.motion.clips)
      provenance_.clips.push_back({it.name, it.source});
  }

  void mend_skin() {
    made_.mend = with_context(job_.character, [&] {
      return mend_character(scene_, job_.mend.value_or(MendOptions()), warnings_);
    });
    provenance_.mended = true;
    // Mending came with the rig, and these clips asked for no more.
    if (!job_.mend && made_.mend->report.steps.empty()) made_.mend.reset();
  }

  /// After mending and motion: gear takes the body's final weights, and is fixed on its clips.
  void add_gear() {
    DressJob gear = job_.gear;
    if (gear.requests.empty() && gear.props.empty() && !gear.fix && !gear.remove_hidden) return;
    gear.body = job_.character;
    gear.read = job_.read;
    gear.save = job_.save;
    made_.gear = dress_scene(scene_, gear, warnings_);
  }

  void add_lods() {
    Changes same_changes;
    Warnings same_warnings;
    gather({},
           encode_lods(delivered(scene_, job_.save, same_changes, same_warnings), job_.game_ready,
                       job_.save.path, job_.save.write, made_.game_ready, warnings_));
  }

  void check(const Scene& scene) {
    ResultContext context{job_.save.path, std::move(provenance_)};
    // Uneven weights are then the user's own choice, or their model's.
    if (made_.rig && (made_.rig->pinned_unevenly || made_.rig->predicted)) {
      context.options.limits.symmetry.fail = 1;
    }
    if (made_.mend) context.notes.push_back(mend_section(*made_.mend));
    made_.checks = check_result(scene, *job_.checks, std::move(context), warnings_);
    gather(made_.checks->inputs, made_.checks->files);
  }

  void draw(const Scene& scene) {
    std::vector<std::string> added(made_.motion.clips.size());
    std::ranges::transform(made_.motion.clips, added.begin(), &AddedClip::name);
    companions_.push_back(
        overview_sheet(scene, sheet_path(job_.save.path, scene, inputs_), added, warnings_));
  }

  const MakeJob& job_;
  Warnings& warnings_;
  MakeReport made_;
  Scene& scene_ = made_.scene;
  Provenance provenance_;
  std::vector<Path> inputs_;
  std::vector<OutputFile> companions_;
};

}  // namespace

MakeReport make(const MakeJob& job, Warnings& warnings) {
  require_writable(job.save.path);
  return Maker(job, warnings).run();
}

MakeReport rig_file(const MakeJob& job, Warnings& warnings) {
  require_writable(job.save.path);
  Maker maker(job, warnings);
  if (!maker.has_mesh()) {
    fail("{}: there is no mesh to rig; `ossa convert --skeleton` moves clips alone to a preset",
         job.character);
  }
  MakeReport made = std::move(maker).run();
  if (!made.rig->made_weights() && !asks_for_change(job)) {
    warn(warnings,
         "{} is rigged already, and keeps its rig; --keep-skeleton gives it new weights, and "
         "--refit a new skeleton too",
         job.character);
  }
  return made;
}

}  // namespace ossa

#include "ossa/pipeline/animate.h"

#include "ossa/base/parallel.h"
#include "ossa/base/progress.h"
#include "ossa/base/text.h"
#include "ossa/formats/io.h"
#include "ossa/humanoid/find.h"
#include "ossa/motion/creature/retarget_creature.h"
#include "ossa/motion/travel.h"
#include "ossa/pipeline/clip_names.h"
#include "ossa/pipeline/clip_settings.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"
#include "ossa/pipeline/vrma_face.h"

namespace ossa {
namespace {

/// One clip to be made, and how that went.
struct Task {
  std::size_t source_clip = 0;
  ClipOrder order;
  Clip clip;
  RetargetReport report;
  std::string failure;
};

/// One motion file, and all that came of it.
struct Source {
  std::string name;
  std::function<Scene(Warnings&)> load;
  bool is_optional = false;  ///< Found in a folder, where a bad file stops nothing else.

  std::vector<Path> files;
  std::vector<std::string> clip_names;
  std::vector<Task> tasks;
  Warnings warnings;
  std::string failure;
};

std::vector<Source> list_sources(std::span<const std::string> motions,
                                 std::span<const Path> not_motion, const ReadOptions& read) {
  std::vector<Source> sources;
  const auto add = [&](const std::string& name, bool is_optional) {
    const auto load = [name, &read](Warnings& warnings) {
      return load_scene(name, read, warnings);
    };
    sources.push_back({name, load, is_optional});
  };
  for (const std::string& motion : motions) {
    if (std::error_code ignored; !std::filesystem::is_directory(to_path(motion), ignored)) {
      add(motion, false);
      continue;
    }
    std::vector<Path> files = files_below(to_path(motion));
    std::erase_if(files, [&](const Path& file) {
      const auto is_it = [&](const Path& other) { return is_same_file(file, other); };
      return !is_scene_file(file) || std::ranges::any_of(not_motion, is_it);
    });
    if (files.empty()) fail("{}: the folder holds no file that Ossa reads", motion);
    for (const Path& file : files) add(to_string(file), true);
  }
  return sources;
}

std::string label_of(const Scene& scene) {
  return scene.origin.files.empty() ? "the character" : to_string(scene.origin.files.front());
}

class Animator {
 public:
  Animator(Scene& scene, const AnimateOptions& options, Warnings& warnings)
      : scene_(scene), options_(options), warnings_(warnings) {
    if (!options.clips_file.empty()) rules_ = read_clip_rules(options.clips_file);
  }

  AnimateReport run(std::vector<Source> sources) && {
    measure_character();
    // Only now, since a rig without skin is measured by its clips.
    if (options_.drop_clips) scene_.clips.clear();

    Progress progress("Retargeting", sources.size() * steps_per_source);
    parallel_for(sources.size(), [&](std::size_t i) {
      try {
        work_on(sources[i], progress);
      } catch (const Error& error) {
        if (!sources[i].is_optional) throw;
        sources[i].failure = error.what();
        sources[i].tasks.clear();
      }
    });
    return gather(sources);
  }

 private:
  static constexpr std::size_t steps_per_source = 1000;

  /// Makes one clip of a motion file that has been measured.
  using Mover = std::function<Clip(const Clip&, const RetargetOptions&, RetargetReport&)>;

  /// A rig that is no humanoid is a creature, unless a map says otherwise.
  void measure_character() {
    std::optional<Humanoid> found;
    if (options_.map.empty()) found = find_humanoid(scene_).humanoid;
    if (!found && options_.map.empty() && options_.source_map.empty() && !scene_.skins.empty()) {
      creature_ = with_context(label_of(scene_),
                               [&] { return measure_creature(scene_, bind_pose(scene_).local); });
      return;
    }
    Humanoid body = found ? *std::move(found) : require_humanoid(scene_, options_.map);
    const NodeIndex root = wants_root() ? ensure_root_joint(scene_, body) : none;
    if (const std::size_t freed = release_skin_from_root(scene_, body)) {
      warn(warnings_,
           "{}: {} vertices were partly bound to a joint above the hips, which would leave them "
           "behind; that weight now goes to their other joints",
           label_of(scene_), freed);
    }
    character_.emplace(with_context(label_of(scene_), [&] { return measure_rig(scene_, body); }),
                       root);
  }

  Mover humanoid_mover(const Scene& motion, const std::string& name) const {
    Humanoid body = require_humanoid(motion, options_.source_map);
    const auto rig = std::make_shared<Rig>(
        with_context(name, [&] { return measure_rig(motion, std::move(body)); }));
    return [this, rig, performer = Performer(*rig)](
               const Clip& clip, const RetargetOptions& options, RetargetReport& report) {
      return retarget(performer, clip, *character_, options, report);
    };
  }

  Mover creature_mover(const Scene& motion, const std::string& name) const {
    // A human's motion needs a human, so what the user must hear is why the character is none.
    if (find_humanoid(motion).humanoid) require_humanoid(scene_, {});
    const auto source = std::make_shared<Creature>(
        with_context(name, [&] { return measure_creature(motion, bind_pose(motion).local); }));
    CreatureMatch match = with_context(fmt::format("{} onto {}", name, label_of(scene_)),
                                       [&] { return match_creatures(*source, *creature_); });
    return [this, source, match = std::move(match)](
               const Clip& clip, const RetargetOptions& options, RetargetReport& report) {
      return retarget_creature(*source, clip, *creature_, match, options, report);
    };
  }

  bool wants_root() const {
    const auto on_root = [](const ClipRule& rule) {
      return std::ranges::count(rule.options, "root_motion", &Setting::key) > 0;
    };
    return options_.retarget.root_space == RootSpace::root_motion ||
           std::ranges::any_of(rules_, on_root);
  }

  bool is_wanted(const std::string& name) const {
    const auto matches = [&](const std::string& glob) { return matches_glob(glob, name); };
    return options_.clip_globs.empty() || std::ranges::any_of(options_.clip_globs, matches);
  }

  void work_on(Source& source, Progress& progress) const {
    Scene motion = source.load(source.warnings);
    source.files = motion.origin.files;
    // A name such as "Take 001" gives way to the file's, where there is one.
    if (!source.files.empty()) tidy_takes(motion.clips, to_string(to_path(source.name).stem()));
    if (motion.clips.empty()) {
      if (!source.is_optional) fail("{}: it holds no animation", source.name);
      warn(source.warnings, "{}: skipped, since it holds no animation", source.name);
    }
    bool moves_body = false;
    for (std::size_t i = 0; i < motion.clips.size(); ++i) {
      const Clip& clip = motion.clips[i];
      source.clip_names.push_back(clip.name);
      if (!is_wanted(clip.name)) continue;
      moves_body |= !clip.channels.empty();
      for (ClipOrder& order : apply_rules(rules_, clip.name, options_.retarget)) {
        source.tasks.push_back({i, std::move(order)});
      }
    }

    const std::optional<VrmaFace> face = take_vrma_face(motion, scene_);
    // A capture of the face alone needs no body.
    Mover move;
    if (moves_body && !source.tasks.empty()) {
      move = creature_ ? creature_mover(motion, source.name) : humanoid_mover(motion, source.name);
    }
    parallel_for(source.tasks.size(), [&](std::size_t i) {
      Task& task = source.tasks[i];
      const Clip& clip = motion.clips[task.source_clip];
      try {
        if (!clip.channels.empty()) {
          task.clip = move(clip, task.order.options, task.report);
        } else if (!face) {
          task.clip = retarget_morphs(motion, clip, scene_, task.order.options, task.report);
        }
        if (face) add_vrma_face(*face, clip, task.order.options, task.report, task.clip);
      } catch (const Error& error) {
        task.failure = fmt::format("{}: clip \"{}\": {}", source.name, clip.name, error.what());
      }
      progress.advance(steps_per_source / source.tasks.size());
    });
  }

  void add_clip(const Source& source, Task& task, AnimateReport& report) {
    const std::string& wanted = task.order.name;
    if (options_.replace && std::ranges::count(report.clips, wanted, &AddedClip::name) == 0) {
      std::erase_if(scene_.clips, [&](const Clip& old) { return old.name == wanted; });
    }
    task.clip.name = unused_clip_name(scene_.clips, wanted);
    if (task.clip.name != wanted) {
      warn(warnings_, "there is a clip \"{}\" already, so the one from {} is called \"{}\"{}",
           wanted, source.name, task.clip.name,
           options_.replace ? "" : "; --replace overwrites instead");
    }
    add_warnings(warnings_, fmt::format("clip \"{}\"", task.clip.name), task.report.warnings);
    report.clips.push_back({task.clip.name, source.name, std::move(task.report)});
    scene_.clips.push_back(std::move(task.clip));
  }

  AnimateReport gather(std::vector<Source>& sources) {
    AnimateReport report;
    for (const Path& file : {options_.map, options_.source_map, options_.clips_file}) {
      if (!file.empty()) report.inputs.push_back(file);
    }
    std::vector<std::string> names;
    for (Source& source : sources) {
      std::ranges::copy(source.warnings, std::back_inserter(warnings_));
      std::ranges::copy(source.files, std::back_inserter(report.inputs));
      std::ranges::copy(source.clip_names, std::back_inserter(names));
      if (!source.failure.empty()) {
        report.failures.push_back(source.failure);
        report.inputs.push_back(to_path(source.name));
      }
      for (Task& task : source.tasks) {
        if (task.failure.empty()) {
          add_clip(source, task, report);
        } else {
          report.failures.push_back(task.failure);
        }
      }
    }
    if (report.clips.empty() && !report.failures.empty()) fail("{}", join(report.failures, "; "));
    if (report.clips.empty() && names.empty()) fail("none of the motion files holds any animation");
    if (report.clips.empty()) fail("no clip is selected; there are {}", join(names));
    warn_of_idle_patterns(names);
    return report;
  }

  void warn_of_idle_patterns(std::span<const std::string> names) {
    const auto is_idle = [&](const std::string& glob) {
      return std::ranges::none_of(names,
                                  [&](const std::string& it) { return matches_glob(glob, it); });
    };
    for (const std::string& glob : options_.clip_globs) {
      if (is_idle(glob)) warn(warnings_, "--clip \"{}\" matches no clip", glob);
    }
    for (const ClipRule& rule : rules_) {
      if (!is_idle(rule.match)) continue;
      warn(warnings_, "{}: line {}: \"{}\" matches no clip", to_string(options_.clips_file),
           rule.line, rule.match);
    }
  }

  Scene& scene_;
  const AnimateOptions& options_;
  Warnings& warnings_;
  std::vector<ClipRule> rules_;
  // One of the two.
  std::optional<Character> character_;
  std::optional<Creature> creature_;
};

}  // namespace

AnimateReport animate(Scene& character, std::span<const std::string> motions,
                      const AnimateOptions& options, const ReadOptions& read, Warnings& warnings) {
  return Animator(character, options, warnings)
      .run(list_sources(motions, options.not_motion, read));
}

AnimateReport animate(Scene& character, Scene motion, const AnimateOptions& options,
                      Warnings& warnings) {
  const Source source{label_of(motion), [&](Warnings&) { return std::move(motion); }};
  return Animator(character, options, warnings).run({source});
}

}  // namespace ossa

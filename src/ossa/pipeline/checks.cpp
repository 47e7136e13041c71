#include "ossa/pipeline/checks.h"

#include "ossa/check/bad_keys.h"
#include "ossa/check/limb_roll.h"
#include "ossa/formats/io.h"
#include "ossa/formats/salvage.h"
#include "ossa/humanoid/find.h"
#include "ossa/pipeline/builtin.h"
#include "ossa/pipeline/check_json.h"
#include "ossa/pipeline/check_loaded.h"
#include "ossa/pipeline/frame.h"
#include "ossa/pipeline/gear_checks.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"
#include "ossa/pipeline/skinning.h"
#include "ossa/pipeline/wear.h"
#include "ossa/report/check_page.h"
#include "ossa/report/junit.h"

namespace ossa {
namespace {

template <class Parse>
auto parse_file(const Path& path, CheckReport& report, const Parse& parse) {
  report.inputs.push_back(path);
  return with_context(to_string(path), [&] { return parse(read_file(path)); });
}

/// A report under a model's name would destroy the model, and one file cannot hold two reports.
void require_report_paths(const CheckSettings& settings) {
  std::vector<Path> seen;
  for (const Path& path : {settings.report, settings.junit, settings.trace}) {
    if (path.empty()) continue;
    if (is_scene_file(path)) {
      fail("{}: that is the name of a model; end a report in .html, .xml or .csv", to_string(path));
    }
    const Path plain = std::filesystem::absolute(path).lexically_normal();
    if (std::ranges::count(seen, plain) > 0) {
      fail("{}: it is named for two reports; give each a file of its own", to_string(path));
    }
    seen.push_back(plain);
  }
}

/// Reads the settings' files first, so that a bad one stops the job before its work.
class Checker {
 public:
  Checker(const CheckSettings& settings, CheckOptions wanted)
      : options(std::move(wanted)), settings_(settings) {
    require_report_paths(settings);
    report.strict = settings.strict;
    if (!settings.limits.empty()) {
      // A job may have loosened this one, and only a file that sets it says otherwise.
      const CheckLimit symmetry = options.limits.symmetry;
      options.limits = parse_file(settings.limits, report, parse_limits);
      if (options.limits.symmetry.fail == CheckLimits().symmetry.fail) {
        options.limits.symmetry.fail = symmetry.fail;
      }
    }
    if (!settings.baseline.empty())
      baseline_ = parse_file(settings.baseline, report, parse_baseline);
  }

  void check(const Scene& scene, Warnings& warnings, const std::vector<ShapeMix>& shapes = {}) {
    report.results = check_character(scene, options, shapes);
    if (!settings_.baseline.empty() && !apply_baseline(report.results, baseline_)) {
      warn(warnings, "{}: it has none of these clips, so the plain limits apply",
           to_string(settings_.baseline));
    }
  }

  void add_files(const Scene& scene, const std::string& title, std::vector<html::Section> notes) {
    if (!settings_.report.empty()) {
      const Humanoid* body = options.humanoid ? &*options.humanoid : nullptr;
      report.files.push_back(
          {settings_.report,
           check_page(scene, body, report.results, {title, settings_.strict, std::move(notes)})});
    }
    if (!settings_.junit.empty()) {
      report.files.push_back(
          {settings_.junit, encode_junit(title, report.results, settings_.strict)});
    }
    if (!settings_.trace.empty())
      report.files.push_back({settings_.trace, roll_trace(scene, options)});
  }

  CheckOptions options;
  CheckReport report;

 private:
  const CheckSettings& settings_;
  std::vector<BaselineValue> baseline_;
};

/// A NaN in a clip is a finding here, where any other job refuses the file.
Scene read_subject(const CheckJob& job, std::vector<BadKey>& out_bad_keys, Warnings& warnings) {
  if (job.input.starts_with(builtin_prefix)) return load_scene(job.input, job.read, warnings);
  return salvage_scene(to_path(job.input), job.read, warnings,
                       [&](Scene& scene) { out_bad_keys = patch_bad_keys(scene); });
}

void forget_stated_sums(Scene& scene) {
  for (Mesh& mesh : scene.meshes) {
    for (Surface& surface : mesh.surfaces) surface.influences.stated_sums = {};
  }
}

/// Only glTF promises weights that sum to 1. Importers of other formats normalise them.
void excuse_sums(std::span<CheckResult> results) {
  for (CheckResult& result : results) {
    for (Place& place : result.places) {
      if (place.kind == "sum") place.status = std::min(place.status, Status::warn);
    }
    conclude(result);
  }
}

std::vector<int> clip_indices(const Scene& scene, std::span<const std::string> globs) {
  std::vector<int> indices;
  for (const Clip* clip : match_clips(scene, globs)) indices.push_back(clip - scene.clips.data());
  std::ranges::sort(indices);
  return indices;
}

CheckReport run_checks(Checker& checker, Scene scene, const CheckJob& job, Warnings& warnings) {
  CheckOptions& options = checker.options;
  if (!job.map.empty()) adopt_map(scene, job.map);
  wear_files(scene, job.worn, job.read, warnings);
  with_context(job.input, [&] { apply_shape(scene, job.shape); });
  options.humanoid = job.map.empty() ? find_humanoid(scene).humanoid
                                     : complete_humanoid(scene, *scene.declared_roles);
  choose_skinning(scene, job.skinning, job.target);
  if (job.target != nullptr) options.most_influences = job.target->max_influences;
  if (!job.clip_globs.empty()) {
    options.clips = with_context(job.input, [&] { return clip_indices(scene, job.clip_globs); });
  }

  const bool names_shape = !job.shape.shape.empty() || !job.shape.template_name.empty();
  checker.check(scene, warnings, std::vector(names_shape ? 1 : 0, present_shape(scene)));
  const std::string extension = extension_of(to_path(job.input));
  if (extension == ".fbx" || extension.starts_with(".usd")) excuse_sums(checker.report.results);
  checker.add_files(scene, to_string(to_path(job.input).filename()), {});
  CheckReport& report = checker.report;
  std::ranges::copy(scene.origin.files, std::back_inserter(report.inputs));
  write_files(report.files, report.inputs);
  return std::move(report);
}

}  // namespace

CheckReport check_file(const CheckJob& job, Warnings& warnings) {
  Checker checker(job.settings, {.checks = job.checks, .family = job.family});
  return run_checks(checker, read_subject(job, checker.options.bad_keys, warnings), job, warnings);
}

CheckReport check_loaded(Scene scene, const CheckJob& job, Warnings& warnings) {
  Checker checker(job.settings, {.checks = job.checks, .family = job.family});
  return run_checks(checker, std::move(scene), job, warnings);
}

CheckReport check_result(const Scene& result, const CheckSettings& settings, ResultContext context,
                         Warnings& warnings) {
  Checker checker(settings, std::move(context.options));
  Scene scene = result;
  forget_stated_sums(scene);  // What is written is normalised.
  if (!checker.options.humanoid) checker.options.humanoid = find_humanoid(scene).humanoid;
  checker.check(scene, warnings);
  excuse_inherited(checker.report.results, context.provenance, checker.options);
  checker.add_files(scene, to_string(context.output.filename()), std::move(context.notes));
  return std::move(checker.report);
}

}  // namespace ossa

#include "ossa/base/parse.h"
#include "ossa/base/temporary.h"
#include "ossa/body/patches.h"
#include "ossa/body/templates.h"
#include "ossa/humanoid/find.h"
#include "ossa/media/codec.h"
#include "ossa/pipeline/animate.h"
#include "ossa/pipeline/body.h"
#include "ossa/pipeline/clip_settings.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/inherited.h"
#include "ossa/pipeline/load.h"
#include "ossa/pipeline/morphing.h"
#include "ossa/pipeline/project/stages.h"
#include "ossa/pipeline/rigging.h"
#include "ossa/rig/sockets.h"

namespace ossa::projects {
namespace {

/// A fact of the base, if the weights are Ossa's work, and so no excuse for a fault.
constexpr const char* made_weights = "made_weights";

std::optional<SkeletonFamily> family_of(const Base& base) {
  return base.skeleton.empty() ? std::nullopt : std::optional(family_named(base.skeleton));
}

Scene anny_body(const Base& base, Step& step) {
  BodyOptions options{.stature_m = base.height_m, .skeleton = family_of(base)};
  if (!base.preset.empty()) options.preset = &anny::preset_named(base.preset);
  for (const std::string& it : base.parameters) {
    options.parameters.push_back(anny::parse_parameter(it));
  }
  for (const std::string& it : base.morph_presets) {
    options.morphs.push_back(&anny::preset_named(it));
  }
  return make_body(load_anny(), options, step.warnings).scene;
}

Scene rigged_body(const Project& project, Step& step) {
  const Base& base = project.base;
  ReadOptions read = read_options(project);
  if (!base.units.empty()) read.metres_per_unit = parse_unit(base.units);
  if (!base.up.empty()) read.up = parse_axis(base.up);
  if (!base.facing.empty()) read.facing = parse_axis(base.facing);
  Scene scene = load_scene(base.source, read, step.warnings);
  step.note_inputs(scene.origin.files);
  if (!base.map.empty()) {
    step.inputs.try_emplace(base.map);
    adopt_map(scene, to_path(base.map));
  }
  const RigReport rig = rig_character(
      scene, {.conform = {base.height_m, family_of(base)}, .hints = to_path(base.hints)}, read,
      step.warnings);
  step.note_inputs(rig.inputs);
  step.failures = rig.failures;
  if (rig.made_weights()) step.facts[made_weights];
  if (base.mend) mend(scene, require_humanoid(scene, {}), {}, step.warnings);
  if (const std::optional<Humanoid> body = find_humanoid(scene).humanoid) {
    add_sockets(scene, *body);
    assign_patches(scene, *body);
  }
  return scene;
}

void add_designs(const Project& project, Scene scene, Step& step) {
  MorphOptions options;
  for (const auto& [name, source, height] : project.designs) {
    options.designs.push_back({name, source});
    if (!height.empty()) options.heights.push_back({name, parse_design_height(height).height});
  }
  const MorphReport report = add_morphs(scene, options, read_options(project), {}, step.warnings);
  step.note_inputs(report.inputs);
  step.failures = report.failures;
  Markup pictures;
  for (const OutputFile& it : report.pictures) {
    pictures += html::image(decode_image(it.bytes), "The distance from a morph to its design");
  }
  step.sections.push_back(
      {"Morphs", html::bullets(morph_report_lines(report)) + html::gallery(pictures)});
  add_product(step, scene);
}

/// The step's facts are the file that each clip came from.
void add_clips(const Project& project, Scene scene, Step& step) {
  const Clips& clips = project.clips;
  AnimateOptions options{.clip_globs = clips.only, .clips_file = to_path(clips.settings)};
  for (const Setting& it : clips.options) set_clip_option(options.retarget, it.key, it.value);
  for (const std::string& source : clips.sources) {
    std::error_code ignored;
    if (!is_directory(to_path(source), ignored)) continue;
    step.inputs.try_emplace(source);
    if (is_directory(project.output, ignored)) options.not_motion = files_below(project.output);
  }
  const AnimateReport report =
      animate(scene, clips.sources, options, read_options(project), step.warnings);
  step.note_inputs(report.inputs);
  step.failures = report.failures;
  for (const AddedClip& it : report.clips) step.facts[it.name] = it.source;
  add_product(step, scene);
}

/// A project's templates go through the one reader of them, as a file of its own kind.
std::string template_toml(const Look& look) {
  const std::string table = "templates." + quote_setting(look.name);
  std::string text = fmt::format("[{}]\n", table);
  if (!look.material.empty()) text += fmt::format("material = {}\n", quote_setting(look.material));
  for (const auto& [slot, file] : look.images) {
    text += fmt::format("{} = {}\n", slot, quote_setting(to_string(absolute(to_path(file)))));
  }
  text += fmt::format("[{}.shape]\n", table);
  for (const auto& [morph, weight] : look.shape) {
    text += fmt::format("{} = {}\n", quote_setting(morph), weight);
  }
  return text;
}

void add_template(Scene& scene, const Look& look) {
  const TemporaryFolder folder;
  const Path file = folder / "template.toml";
  write_file(file, template_toml(look));
  try {
    load_templates(scene, file);
  } catch (const Error& error) {
    // That file's name and lines mean nothing to the user.
    std::string_view cause = std::string_view(error.what()).substr(to_string(file).size() + 2);
    if (cause.starts_with("line ")) cause.remove_prefix(cause.find(": ") + 2);
    fail("line {}: {}", look.line, cause);
  }
}

void check_body(const Project& project, const Step& base, const Step& character, Step& step) {
  const Scene scene = as_played(scene_of(character.products.front()), project);
  const CheckOptions options{.limits = parse_limits(project.limits),
                             .humanoid = find_humanoid(scene).humanoid,
                             .family = family_of(project.base)};
  std::vector<CheckResult> results = check_scene(scene, options);

  Provenance provenance{.read = read_options(project), .mended = project.base.mend};
  if (!base.facts.contains(made_weights)) provenance.character = scene_of(base.products.front());
  if (!project.clips.sources.empty()) {
    for (const auto& [clip, file] : character.facts) provenance.clips.push_back({clip, file});
    step.inputs = character.inputs;
  }
  excuse_inherited(results, provenance, options);
  add_results(step, project.name, scene, options.humanoid ? &*options.humanoid : nullptr,
              std::move(results), project.strict);
}

}  // namespace

Step base_step(const Project& project, StepCache& cache) {
  const Base& it = project.base;
  const Recipe recipe(it.source, it.height_m.value_or(0), it.skeleton, it.mend, it.map, it.hints,
                      it.units, it.up, it.facing, it.preset, it.parameters, it.morph_presets,
                      project.allowed_folders);
  return cache.run("base", recipe, [&](Step& step) {
    add_product(step, it.source == anny_source ? anny_body(it, step) : rigged_body(project, step));
  });
}

Step morphs_step(const Project& project, const Step& base, StepCache& cache) {
  Recipe recipe(base, project.allowed_folders);
  for (const Design& it : project.designs) recipe.add(std::vector{it.name, it.source, it.height});
  return cache.run("morphs", recipe, [&](Step& step) {
    add_designs(project, scene_of(base.products.front()), step);
  });
}

Step clips_step(const Project& project, const Step& body, StepCache& cache) {
  const Clips& clips = project.clips;
  Recipe recipe(body, clips.sources, clips.only, clips.settings, project.allowed_folders);
  for (const Setting& it : clips.options) recipe.add(std::vector{it.key, it.value});
  return cache.run("clips", recipe,
                   [&](Step& step) { add_clips(project, scene_of(body.products.front()), step); });
}

Step character_step(const Project& project, const Step& character, StepCache& cache) {
  const Recipe recipe(character, project.name, project.engine, project.format, project.max_texture);
  return cache.run("character", recipe, [&](Step& step) {
    const Scene scene = scene_of(character.products.front());
    add_output(step, delivered(scene, project, project.max_texture, step), project, project.name);
  });
}

Step templates_step(const Project& project, const Step& character, StepCache& cache) {
  Recipe recipe(character, project.name, project.engine, project.max_texture);
  for (const Look& look : project.looks) {
    recipe.add(std::vector{look.name, look.material});
    for (const auto& [slot, file] : look.images) recipe.add(std::vector{slot, file});
    for (const auto& [morph, weight] : look.shape) recipe.add(Recipe(morph, weight).text());
  }
  return cache.run("templates", recipe, [&](Step& step) {
    Scene scene = scene_of(character.products.front());
    for (const Look& look : project.looks) {
      add_template(scene, look);
      for (const auto& [slot, file] : look.images) step.inputs.try_emplace(file);
    }
    Step as_for_the_character;
    step.outputs =
        export_templates(delivered(scene, project, project.max_texture, as_for_the_character),
                         to_path(project.name));
  });
}

Step body_check_step(const Project& project, const Step& base, const Step& character,
                     StepCache& cache) {
  const Recipe recipe(base, character, project.base.mend, project.base.skeleton, project.name,
                      project.engine, project.limits, project.strict);
  return cache.run("check", recipe,
                   [&](Step& step) { check_body(project, base, character, step); });
}

}  // namespace ossa::projects

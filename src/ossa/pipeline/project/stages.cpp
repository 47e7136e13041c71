#include "ossa/pipeline/project/stages.h"

#include "ossa/formats/io.h"
#include "ossa/pipeline/check_json.h"
#include "ossa/pipeline/delivery/textures.h"
#include "ossa/pipeline/skinning.h"
#include "ossa/report/check_page.h"

namespace ossa::projects {
namespace {

const Engine* engine_of(const Project& project) {
  return project.engine.empty() ? nullptr : &engine_named(project.engine);
}

/// A remedy names a flag, where a project has a key.
void name_keys(std::string& remedy) {
  constexpr std::pair<std::string_view, std::string_view> keys[] = {
      {"`ossa dress --fix`", "`fix = true`"}, {"--mend", "`mend = true`"}};
  for (const auto& [flag, key] : keys) {
    const std::size_t at = remedy.find(flag);
    if (at != std::string::npos) remedy.replace(at, flag.size(), key);
  }
}

}  // namespace

ReadOptions read_options(const Project& project) {
  ReadOptions options{.allowed_folders = {"."}};
  for (const std::string& it : project.allowed_folders) {
    options.allowed_folders.push_back(to_path(it));
  }
  return options;
}

void add_product(Step& step, const Scene& scene) {
  const Path name = fmt::format("{}.glb", step.products.size());
  Warnings of_an_unseen_file;
  step.products.push_back(std::move(encode_scene(scene, name, {}, of_an_unseen_file).front()));
}

Scene scene_of(const OutputFile& product) {
  Warnings already_told;
  return decode_scene(product.bytes, product.path, {}, already_told);
}

Scene delivered(Scene scene, const Project& project, int max_texture, Step& step) {
  const Engine* engine = engine_of(project);
  if (engine != nullptr) fit_to_engine(scene, *engine, step.changes, step.warnings);
  if (engine != nullptr || max_texture > 0) {
    limit_textures(scene, {max_texture, engine == nullptr || engine->reads_webp}, step.changes,
                   step.warnings);
  }
  return scene;
}

void add_output(Step& step, const Scene& scene, const Project& project, const std::string& stem) {
  const Path path = to_path(stem + "." + project.format);
  std::ranges::move(encode_scene(scene, path, {}, step.warnings), std::back_inserter(step.outputs));
}

Scene as_played(Scene scene, const Project& project) {
  choose_skinning(scene, std::nullopt, engine_of(project));
  return scene;
}

void add_results(Step& step, const std::string& subject, const Scene& scene, const Humanoid* body,
                 std::vector<CheckResult> results, bool strict) {
  for (CheckResult& it : results) {
    name_keys(it.remedy);
    for (Place& place : it.places) name_keys(place.remedy);
    if (it.status < Status::warn) continue;
    (is_failure(it.status, strict) ? step.failures : step.warnings)
        .push_back(fmt::format("{}: {}: {}; {}", subject, it.name, it.summary, it.remedy));
  }
  step.status = step.failures.empty() ? worst_status(results) : Status::fail;
  step.verdict = describe_verdict(results);
  step.checks = checks_json(results, strict);
  for (html::Section& section : check_sections(scene, body, results, subject + "-")) {
    section.heading = Markup(subject + ": ") + section.heading;
    step.sections.push_back(std::move(section));
  }
}

}  // namespace ossa::projects

#include "ossa/pipeline/body.h"

#include <nlohmann/json.hpp>

#include "cli/flags.h"
#include "ossa/base/parse.h"
#include "ossa/base/split.h"
#include "ossa/base/text.h"
#include "ossa/formats/io.h"
#include "ossa/pipeline/mending.h"

namespace ossa::cli {
namespace {

using Json = nlohmann::ordered_json;

struct BodyJob {
  BodyOptions body;
  SaveOptions save;
  bool list = false;
  bool random = false;
  std::optional<int> seed;
};

/// Takes each item of "a,b,c".
Command::Take each_item(const Command::Take& take) {
  return [take](const std::string& text) {
    for (const std::string_view item : split_list(text)) {
      take(std::string(item));
    }
  };
}

MendOptions parse_twist(std::string_view text) {
  const TwistMethod method = parse_twist_method(text);
  return {.twist = method, .half_angles = method != TwistMethod::off};
}

void list_parameters(const anny::Model& model, Outcome& outcome) {
  Json json;
  const auto add = [&](std::string_view name, const char* kind, double lowest, double usual,
                       std::string_view about) {
    json["parameters"].push_back({{"name", name},
                                  {"kind", kind},
                                  {"min", lowest},
                                  {"max", 1},
                                  {"default", usual},
                                  {"about", about}});
    outcome.lines.push_back(
        fmt::format("{:<34}{:>6.3g} to 1, default {:<7.3g}{}", name, lowest, usual, about));
  };
  for (const anny::Trait& trait : anny::traits) {
    add(trait.name, "phenotype", trait.lowest, anny::Phenotype().*trait.value, trait.meaning);
  }
  std::vector<anny::LocalChange> changes = model.local_changes;
  std::ranges::stable_sort(changes, {}, &anny::LocalChange::region);
  for (const anny::LocalChange& change : changes) add(change.name, "local", -1, 0, change.region);

  for (const anny::Preset& preset : anny::all_presets()) {
    json["presets"][preset.name] = Json::parse(phenotype_json(with_preset({}, preset)));
    std::string& line = outcome.lines.emplace_back(fmt::format("preset {}", preset.name));
    for (const auto& [name, value] : preset.parameters) line += fmt::format(" {}={}", name, value);
  }
  for (const anny::FaceShape& shape : model.face_shapes) json["face_shapes"].push_back(shape.name);
  outcome.json = json.dump();
}

void describe(const BodyReport& body, Outcome& outcome) {
  const anny::Measurements& measured = body.measurements;
  Json sizes{{"stature_m", measured.stature_m}, {"volume_m3", measured.volume_m3}};
  outcome.lines.push_back(fmt::format("stature {:.3f} m, volume {:.1f} litres", measured.stature_m,
                                      1000 * measured.volume_m3));
  const auto add = [&](const std::string& kind, std::span<const anny::Length> lengths) {
    std::vector<std::string> items;
    for (const auto& [name, metres] : lengths) {
      sizes[kind + "_m"][name] = metres;
      items.push_back(fmt::format("{} {:.1f}", name, 100 * metres));
      std::ranges::replace(items.back(), '_', ' ');
    }
    outcome.lines.push_back(fmt::format("{} in cm: {}", kind, join(items)));
  };
  add("lengths", measured.lengths);
  add("girths", measured.girths);

  Json morphs = Json::object();
  for (const auto& [name, it] : body.recipe.morphs) morphs[name] = Json::parse(phenotype_json(it));
  outcome.json = Json{
      {"phenotype", Json::parse(phenotype_json(body.recipe.body))},
      {"morphs", morphs},
      {"measurements",
       sizes}}.dump();
}

void run(BodyJob& job, Outcome& outcome) {
  if (job.list) return list_parameters(load_anny(), outcome);
  if (job.save.path.empty()) fail("-o is required, unless you give --list; see ossa body --help");
  require_writable(job.save.path);
  if (job.seed && !job.random) fail("--seed chooses a random body; give --random too");
  if (job.random) job.body.random_seed = job.seed.value_or(0);
  if (job.body.stature_m &&
      std::ranges::count(job.body.parameters, "height", &anny::Parameter::name) > 0) {
    fail("--height cannot go with --set height; choose one");
  }
  job.body.faces = faces_for(job.save.path);
  const BodyReport body = make_body(load_anny(), job.body, outcome.warnings);
  describe(body, outcome);
  outcome.written = save_scene(body.scene, job.save, {}, outcome.changes, outcome.warnings);
}

}  // namespace

Command body_command() {
  const auto job = std::make_shared<BodyJob>();
  BodyOptions& body = job->body;
  Command command{"body", "Make a rigged adult human, and measure it",
                  "ossa body --set weight=0.9 --set muscle=0.2 -o heavy.glb"};
  command.option("--set", "NAME=VALUE", "Set a phenotype or a local change; may be repeated",
                 each_item([&body](const std::string& text) {
                   body.parameters.push_back(anny::parse_parameter(text));
                 }),
                 Option::Count::any);
  command.flag("--list", "List the names and ranges that --set takes, and the presets",
               set(job->list, true));
  command.option("--preset", "NAME", "default, heavy, thin, strong, tall_muscular, female or male",
                 [&body](const std::string& text) { body.preset = &anny::preset_named(text); });
  command.option(
      "--height", "METRES", "Stature, from the soles to the crown",
      parsed(body.stature_m, [](std::string_view text) { return parse_number(text, 0, 3); }));
  command.flag("--random", "Start from a random adult", set(job->random, true));
  command.option(
      "--seed", "N", "Which random adult (default: 0)",
      parsed(job->seed, [](std::string_view text) { return parse_integer(text, 0, INT32_MAX); }));
  command.option("--morphs", "PRESETS",
                 "Add these presets as shape morphs: heavy,thin,strong,female",
                 each_item([&body](const std::string& text) {
                   body.morphs.push_back(&anny::preset_named(text));
                 }),
                 Option::Count::any);
  command.flag("--face", "Add the 52 ARKit face shapes as expression morphs", set(body.face, true));
  command.option("--skeleton", "FAMILY", "Rig it as unreal, mixamo, vrm or godot, and not as anny",
                 [&body](const std::string& text) {
                   if (text != "anny") body.skeleton = family_named(text);
                 });
  command.option("--twist", "HOW",
                 "How limbs roll: joints (the default), ramp, or off for the stock rig",
                 parsed(body.mend, parse_twist));
  add_save_flags(command, job->save);
  std::ranges::find(command.options, "-o,--output", &Option::names)->count =
      Option::Count::optional;
  command.run = [job](Outcome& outcome) { run(*job, outcome); };
  return command;
}

}  // namespace ossa::cli

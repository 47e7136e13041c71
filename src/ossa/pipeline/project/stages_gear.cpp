#include "ossa/gear/checks/check_gear.h"
#include "ossa/gear/item_file.h"
#include "ossa/media/codec.h"
#include "ossa/pipeline/dressing.h"
#include "ossa/pipeline/fixing.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/project/icon.h"
#include "ossa/pipeline/project/stages.h"
#include "ossa/pipeline/props.h"

namespace ossa::projects {
namespace {

/// Puts on all the parts that a step made, and returns their nodes.
std::vector<NodeIndex> wear(Scene& scene, const Step& item) {
  Warnings already_told;
  std::vector<NodeIndex> nodes;
  for (const OutputFile& part : item.products) {
    std::ranges::copy(put_on(scene, scene_of(part), already_told), std::back_inserter(nodes));
  }
  return nodes;
}

/// "pack", and then "pack.2" for its straps.
std::string part_name(const Item& item, std::size_t part) {
  return part == 0 ? item.name : fmt::format("{}.{}", item.name, part + 1);
}

struct ItemMaker {
  const Project& project;
  const Item& item;
  std::vector<const Step*> under;

  /// With the items under this one.
  template <class... Values>
  Recipe recipe(const Values&... values) const {
    Recipe all(values...);
    for (const Step* lower : under) all.add(*lower);
    return all;
  }

  Scene dressed_below(const Step& body) const {
    Scene scene = scene_of(body.products.front());
    for (const Step* lower : under) wear(scene, *lower);
    return scene;
  }

  void put_source_on(Scene& scene, Step& step) const {
    const Wearer wearer = prepare_wearer(scene);
    const ReadOptions read = read_options(project);
    if (item.kind == Item::Kind::attach || item.kind == Item::Kind::hold) {
      add_prop(scene, wearer, {item.source, item.place, item.kind == Item::Kind::hold}, read,
               step.warnings);
      step.note_inputs(std::array{prop_settings_path(item.source)});
      return;
    }
    using enum GearRequest::Kind;
    const GearRequest request{item.kind == Item::Kind::shell ? shell : garment,
                              item.color.empty() ? item.source : item.source + "=" + item.color,
                              item.place, item.made_on, item.look};
    dress_in(scene, wearer, request, read, step.warnings);
  }

  void fit(const Step& body, Step& step) const {
    Scene scene = dressed_below(body);
    const std::size_t first_new = scene.nodes.size();
    put_source_on(scene, step);
    step.note_inputs(scene.origin.files);
    for (std::size_t n = first_new; n < scene.nodes.size(); ++n) {
      Node& node = scene.nodes[n];
      if (node.mesh == none) continue;
      node.name = scene.meshes[node.mesh].name = part_name(item, step.products.size());
      add_product(step, item_alone(scene, static_cast<NodeIndex>(n)));
    }
  }

  void fix(const Step& character, const Step& fitted, Step& step) const {
    Scene scene = dressed_below(character);
    const Skinning own_rule = scene.skinning;
    scene = as_played(std::move(scene), project);
    const std::vector<NodeIndex> nodes = wear(scene, fitted);
    const FixReport report = fix_gear(scene, require_humanoid(scene, {}), {.items = nodes});
    step.sections.push_back({item.name + ": Fixing", fix_section(report).body});
    scene.skinning = own_rule;
    for (const NodeIndex node : nodes) add_product(step, item_alone(scene, node));
  }

  /// By way of the character, whose clips may have given it a root joint.
  void write(const Step& character, const Step& finished, Step& step) const {
    Scene scene = scene_of(character.products.front());
    const std::vector<NodeIndex> nodes = wear(scene, finished);
    for (std::size_t part = 0; part < nodes.size(); ++part) {
      add_output(step, delivered(item_alone(scene, nodes[part]), project, item.max_texture, step),
                 project, "items/" + part_name(item, part));
    }
  }

  void check(const Step& character, const Step& finished, Step& step) const {
    Scene scene = as_played(dressed_below(character), project);
    const GearCheckOptions options{.limits = parse_limits(project.limits),
                                   .items = wear(scene, finished)};
    const Humanoid body = require_humanoid(scene, {});
    add_results(step, item.name, scene, &body, check_gear(scene, body, options), project.strict);
  }

  void draw(const Step& finished, Step& step) const {
    const Bitmap icon =
        draw_icon(scene_of(finished.products.front()), project.icon_size, step.warnings);
    step.products.push_back(
        {to_path("icons/" + item.name + ".png"), encode_image(icon, ImageFormat::png)});
  }
};

}  // namespace

ItemSteps item_steps(const Project& project, const Item& item, const Step& body,
                     const Step& character, std::span<const ItemSteps> others, StepCache& cache) {
  ItemMaker maker{project, item};
  for (const std::size_t lower : item.over) maker.under.push_back(&others[lower].finished());
  const auto run = [&](std::string_view verb, const Recipe& recipe, const auto& work) {
    return with_context(fmt::format("line {}: gear.{}", item.line, item.name), [&] {
      return cache.run(fmt::format("{}:{}", verb, item.name), recipe, work);
    });
  };

  ItemSteps made;
  // A held item is swung through the clips as it is fitted.
  const Step& wearer = item.kind == Item::Kind::hold ? character : body;
  made.fit = run("fit",
                 maker.recipe(wearer, static_cast<int>(item.kind), item.source, item.place,
                              item.color, item.made_on, item.look, project.allowed_folders),
                 [&](Step& step) { maker.fit(wearer, step); });
  if (item.fix) {
    made.fix = run("fix", maker.recipe(character, made.fit, project.engine),
                   [&](Step& step) { maker.fix(character, made.fit, step); });
  }
  const Step& done = made.finished();
  made.file = run("item", Recipe(character, done, project.engine, project.format, item.max_texture),
                  [&](Step& step) { maker.write(character, done, step); });
  made.check =
      run("check", maker.recipe(character, done, project.engine, project.limits, project.strict),
          [&](Step& step) { maker.check(character, done, step); });
  made.icon =
      run("icon", Recipe(done, project.icon_size), [&](Step& step) { maker.draw(done, step); });
  return made;
}

}  // namespace ossa::projects

#include "ossa/pipeline/dressing.h"

#include <numeric>

#include "ossa/base/text.h"
#include "ossa/body/patches.h"
#include "ossa/gear/cover.h"
#include "ossa/gear/garment/layers.h"
#include "ossa/gear/garment/makehuman.h"
#include "ossa/gear/item_file.h"
#include "ossa/gear/shell/shell.h"
#include "ossa/pipeline/body.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"

namespace ossa {
namespace {

constexpr int look_pixels = 1024;

bool is_file(std::string_view name) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(to_path(name), ignored);
}

/// Runs `work`, and puts the file's name before its errors and warnings.
template <class Work>
auto about(const std::string& file, Warnings& warnings, const Work& work) {
  Warnings own;
  auto result = with_context(file, [&] { return work(own); });
  add_warnings(warnings, file, own);
  return result;
}

struct Dresser {
  Scene& scene;
  const Wearer& wearer;
  const GearRequest& request;
  const ReadOptions& read;
  Warnings& warnings;

  std::string stem() const { return to_string(to_path(request.source).stem()); }

  void note_inputs(const Scene& other) const {
    std::ranges::copy(other.origin.files, std::back_inserter(scene.origin.files));
  }

  /// Gear is sized by the body, so a file's odd unit is no cause for a warning.
  Scene load(const std::string& name) const {
    Warnings noted;
    Scene loaded = load_scene(name, read, noted);
    std::ranges::remove_copy_if(noted, std::back_inserter(warnings),
                                [](const std::string& it) { return it.ends_with("give --units"); });
    note_inputs(loaded);
    return loaded;
  }

  DressedItem add(FittedGarment fitted) const {
    const NodeIndex node = with_context(
        request.source, [&] { return add_garment(scene, wearer, std::move(fitted.item)); });
    return {node, request.source, std::string(fit_method_names[static_cast<int>(fitted.method)])};
  }

  ShellDesign shell_design() const {
    const std::size_t equals =
        is_file(request.source) ? std::string::npos : request.source.rfind('=');
    const std::string name = request.source.substr(0, equals);
    std::optional<ShellDesign> design = builtin_shell(name);
    if (!design && !is_file(name)) {
      fail("is neither a TOML file nor one of {}", join(builtin_shell_names()));
    }
    if (!design) {
      design = parse_shell(read_file(to_path(name)), to_string(to_path(name).stem()));
      scene.origin.files.push_back(to_path(name));
    }
    if (equals != std::string::npos)
      design->color = parse_hex_color(request.source.substr(equals + 1));
    return *design;
  }

  DressedItem shell() const {
    const std::string flag = "--shell " + request.source;
    const ShellDesign design = with_context(flag, [&] { return shell_design(); });
    std::optional<ShellLook> look;
    if (!request.look.empty()) {
      const Scene dressed = load(request.look);
      look = about(request.look, warnings, [&](Warnings& own) {
        return take_look(scene, wearer, dressed, look_pixels, own);
      });
    }
    return add(with_context(
        flag, [&] { return grow_shell(scene, wearer, design, look ? &*look : nullptr); }));
  }

  DressedItem binding() const {
    return add(about(request.source, warnings, [&](Warnings& own) {
      const BoundClothes clothes = read_mhclo(to_path(request.source), read, own);
      note_inputs(clothes.mesh);
      return fit_makehuman(scene, wearer, load_anny(), clothes, stem(), own);
    }));
  }

  DressedItem mesh(const Scene& source, const std::string& name) const {
    GarmentOptions options{.place = request.place};
    if (!request.made_on.empty()) options.made_on = load(request.made_on);
    return add(about(request.source, warnings, [&](Warnings& own) {
      for (const Morph& morph : source.morphs) {
        if (morph.kind != MorphKind::expression) continue;
        warn(own, "its own morphs are left out, since gear has the body's");
        break;
      }
      return fit_garment(scene, wearer, item_from(source, name), options, own);
    }));
  }

  /// Gear that was fitted to this body keeps its fit, and a garment only takes its turn as a layer.
  DressedItem worn_before(const Scene& alone) const {
    const Mesh& own = alone.meshes.front();
    const auto put = [&](Scene& onto) {
      return about(request.source, warnings,
                   [&](Warnings& noted) { return put_on(onto, alone, noted).front(); });
    };
    if (own.wear->kind != WearKind::garment) return {put(scene), request.source, "as_it_is"};
    const bool has_shapes = std::ranges::all_of(wearer.morphs, [&](const WearerMorph& it) {
      return std::ranges::count(alone.morphs, scene.morphs[it.target.morph].name, &Morph::name) > 0;
    });
    if (!has_shapes || !fits_as_it_is(scene, alone))
      return mesh(standing_scene(alone, {}), own.name);
    const NodeIndex node = put(scene);
    stack_again(scene, wearer, node);
    return {node, request.source, "as_it_is"};
  }
};

}  // namespace

GearRequest gear_request(GearRequest::Kind kind, const std::string& text) {
  const std::size_t at = text.rfind('@');
  if (at == std::string::npos || is_file(text) ||
      text.find_first_of("./\\", at) != std::string::npos) {
    return {kind, text};
  }
  return {kind, text.substr(0, at), text.substr(at + 1)};
}

Wearer prepare_wearer(Scene& scene, const Path& map) {
  if (!map.empty()) adopt_map(scene, map);
  const Humanoid body = require_humanoid(scene, map);
  assign_patches(scene, body);
  const std::string file =
      scene.origin.files.empty() ? "the body" : to_string(scene.origin.files.front());
  return with_context(file, [&] { return wearer_of(scene, body); });
}

std::vector<DressedItem> dress_in(Scene& scene, const Wearer& wearer, const GearRequest& request,
                                  const ReadOptions& read, Warnings& warnings) {
  const Dresser dresser{scene, wearer, request, read, warnings};
  if (request.kind == GearRequest::Kind::shell) return {dresser.shell()};
  if (extension_of(to_path(request.source)) == ".mhclo") return {dresser.binding()};
  const Scene source = dresser.load(request.source);
  std::vector<DressedItem> items;
  for (const NodeIndex node : worn_nodes(source)) {
    items.push_back(dresser.worn_before(item_alone(source, node)));
  }
  if (items.empty()) items.push_back(dresser.mesh(source, dresser.stem()));
  return items;
}

ItemMeasures measure_item(const Scene& scene, const Wearer& wearer, NodeIndex node) {
  const std::array nodes{node};
  const std::vector<Vec3> points = points_at_rest(standing_scene(scene, wearer.pose), nodes);
  const std::vector<Triangle> triangles = triangles_of(scene, nodes);
  ItemMeasures measures{points.size(), triangles.size()};

  const std::vector<float> areas = vertex_areas(points, triangles);
  std::vector<std::array<float, 2>> gaps;
  for (std::size_t v = 0; v < points.size(); ++v) {
    if (const auto below = wearer.nearest.to(points[v]))
      gaps.push_back({below->distance, areas[v]});
  }
  std::ranges::sort(gaps);
  double left = std::reduce(areas.begin(), areas.end(), 0.0) / 2;
  for (const auto [gap, area] : gaps) {
    if (left > 0) measures.median_gap_m = gap;
    left -= area;
  }

  const std::vector<float> skin = vertex_areas(wearer.skin.positions, wearer.skin.triangles);
  const std::vector<bool> covered =
      covered_skin(wearer, *scene.meshes[scene.nodes[node].mesh].wear);
  const double all = std::reduce(skin.begin(), skin.end(), 0.0);
  for (std::size_t v = 0; v < skin.size(); ++v)
    measures.covered_share += covered[v] ? skin[v] / all : 0;
  return measures;
}

}  // namespace ossa

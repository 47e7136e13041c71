#include "ossa/pipeline/stage/casting.h"

#include "ossa/base/parse.h"
#include "ossa/model/edit.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"

namespace ossa {
namespace staging {
namespace {

using namespace perform;

constexpr int profile_version = 1;
/// In the order of `all_limbs`.
constexpr std::array<std::string_view, 4> limb_keys{"left_arm", "right_arm", "left_leg",
                                                    "right_leg"};

/// `aa = "MouthA"`, or `aa = { JawOpen = 0.7, LipsPart = 0.2 }`.
void read_shapes(Table table, FaceOptions& face) {
  for (const Setting& lone : table.other_values()) {
    if (!lone.quoted) table.refuse(lone.key, "expected a morph's name, or a table of weights");
    face.shapes.insert(face.shapes.begin(), {lone.key, {{lone.value, 1}}});
  }
  for (Table& weights : table.other_tables()) {
    NamedFaceShape shape{weights.key()};
    for (const Setting& weight : weights.other_values()) {
      shape.morphs.push_back({weight.key, weights.number(weight.key, -10, 10).value_or(0)});
    }
    weights.finish();
    face.shapes.insert(face.shapes.begin(), std::move(shape));
  }
}

void read_settings(Table& table, Profile& profile) {
  profile.procedural = table.flag("procedural", profile.procedural);
  profile.fade_s = table.number("fade", 0.02f, 5).value_or(profile.fade_s);

  Table clips = table.table("clips");
  for (int i = 0; i < intent_count; ++i) {
    if (std::string name = clips.text(intent_names[i]); !name.empty()) profile.clips[i] = name;
  }
  clips.finish();

  Table speeds = table.table("speeds");
  profile.walk_m_s = speeds.number("walk", 0.01f, 15).value_or(profile.walk_m_s);
  profile.run_m_s = speeds.number("run", 0.01f, 15).value_or(profile.run_m_s);
  speeds.finish();

  Table chains = table.table("ik");
  for (std::size_t i = 0; i < limb_keys.size(); ++i) {
    const std::vector<std::string> chain = chains.list(limb_keys[i], {}, true);
    if (!chains.has(limb_keys[i])) continue;
    if (chain.size() != 3) chains.refuse(limb_keys[i], "expected three joints: upper, lower, end");
    profile.chains[i] = chain;
  }
  chains.finish();

  Table mouth = table.table("mouth");
  profile.face.allow_card = mouth.flag("card", profile.face.allow_card);
  if (const auto height = mouth.number("card_height", 0, 1)) profile.face.card_height = height;
  read_shapes(std::move(mouth), profile.face);
  read_shapes(table.table("expressions"), profile.face);
}

void scale_scene(Scene& scene, float scale) {
  const NodeIndex top = add_node(scene, {.name = "scale", .rest = {.scale = Vec3(scale)}});
  for (NodeIndex n = 0; n < top; ++n) {
    if (scene.nodes[n].parent == none) scene.nodes[n].parent = top;
  }
  sort_parents_first(scene);
}

}  // namespace

void read_casting(Table& table, const Path& by, Assets& assets, Casting& casting) {
  const auto take = [&](std::string_view key, auto& place, auto convert) {
    const std::string name = assets.name(table, key, by, std::string(key));
    if (!name.empty()) place = convert(name);
  };
  take("character", casting.character, std::identity());
  take("map", casting.map, to_path);
  take("library", casting.library, to_path);
  casting.scale = table.number("scale", 1e-4f, 1e4f).value_or(casting.scale);
  read_settings(table, casting.profile);
}

void read_profile(const Path& path, Assets& assets, Casting& casting) {
  with_context(to_string(path), [&] {
    Table table(assets.open(path, "profile"), profile_version);
    read_casting(table, path, assets, casting);
    assets.read_statements(table, path);
    table.finish();
  });
}

std::shared_ptr<const Repertoire> load_casting(const Casting& casting, const ReadOptions& read,
                                               Assets& assets, Warnings& warnings) {
  Scene scene = load_scene(casting.character, read, warnings);
  assets.add_side_files(scene, "character");
  return cast_scene(std::move(scene), casting, read, assets, warnings);
}

std::shared_ptr<const Repertoire> cast_scene(Scene scene, const Casting& casting,
                                             const ReadOptions& read, Assets& assets,
                                             Warnings& warnings) {
  std::optional<ClipLibrary> library;
  if (!casting.library.empty()) {
    const std::string name = to_string(casting.library);
    Scene clips = load_scene(name, read, warnings);
    assets.add_side_files(clips, "library");
    library = with_context(name, [&] { return open_library(std::move(clips)); });
  }
  if (casting.scale != 1) scale_scene(scene, casting.scale);
  Humanoid body = require_humanoid(scene, casting.map);
  Warnings own;
  auto repertoire = with_context(casting.character, [&] {
    return make_repertoire(std::move(scene), std::move(body), casting.profile,
                           library ? &*library : nullptr, own);
  });
  add_warnings(warnings, casting.character, own);
  return repertoire;
}

}  // namespace staging

std::shared_ptr<const perform::Repertoire> load_repertoire(std::string_view name,
                                                           const Path& library,
                                                           const ReadOptions& read,
                                                           Warnings& warnings) {
  staging::Assets assets;
  staging::Casting casting{.library = library};
  if (extension_of(to_path(name)) == ".toml") {
    staging::read_profile(to_path(name), assets, casting);
    if (casting.character.empty()) fail("{}: the profile names no `character`", name);
    assets.verify();
  } else {
    casting.character = name;
  }
  return staging::load_casting(casting, read, assets, warnings);
}

}  // namespace ossa

#include "ossa/formats/rig_notes.h"

#include <numeric>
#include <set>

#include "ossa/formats/gltf/extras.h"
#include "ossa/model/validate.h"

namespace ossa {
namespace {

using gltf::Json;
using NodeOfId = std::map<int, NodeIndex>;

std::string as_note(Json json) {
  json.set("version", gltf::extras_version);
  return json.dump();
}

Json parse_note(std::string_view note) {
  Json json = Json::parse(note);
  const int version = json.get("version", 0);
  if (version != gltf::extras_version) fail("its version is {}", version);
  return json;
}

/// Returns whether every node that the morph refers to was found.
bool apply_morph_note(const Json& note, const NodeOfId& nodes, Morph& morph) {
  const Morph noted = gltf::read_morph_extras(note, max_nodes);
  morph.kind = noted.kind;
  for (const auto& [id, offset] : noted.joint_offsets) {
    if (nodes.contains(id)) morph.joint_offsets.push_back({nodes.at(id), offset});
  }
  if (const auto& driver = noted.driver;
      driver && nodes.contains(driver->node) && nodes.contains(driver->relative_to)) {
    morph.driver = {nodes.at(driver->node), driver->rotation, driver->radius_rad,
                    nodes.at(driver->relative_to)};
  }
  return morph.joint_offsets.size() == noted.joint_offsets.size() &&
         morph.driver.has_value() == noted.driver.has_value();
}

}  // namespace

RigNotes rig_notes_of(const Scene& scene) {
  RigNotes notes;
  std::vector<int> ids(scene.nodes.size());
  std::iota(ids.begin(), ids.end(), 0);
  std::set<NodeIndex> referred_to;
  for (MorphIndex m = 0; m < std::ssize(scene.morphs); ++m) {
    const Morph& morph = scene.morphs[m];
    if (morph.kind == MorphKind::expression && morph.joint_offsets.empty() && !morph.driver)
      continue;
    Json note = gltf::morph_extras(morph, ids);
    for (const std::string_view held_by_the_format : {"name", "weight"})
      note.take(held_by_the_format);
    notes.morphs[m] = as_note(std::move(note));
    for (const JointOffset& it : morph.joint_offsets) referred_to.insert(it.node);
    if (morph.driver) referred_to.insert({morph.driver->node, morph.driver->relative_to});
  }
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    Json note = gltf::node_extras(scene.nodes[n], scene.nodes[n].kind);
    if (referred_to.contains(n)) note.set("id", ids[n]);
    if (!note.empty()) notes.nodes[n] = as_note(std::move(note));
  }
  return notes;
}

void apply_rig_notes(const RigNotes& notes, Scene& scene, Warnings& warnings) {
  NodeOfId nodes{{none, none}};
  for (const auto& [node, text] : notes.nodes) {
    try {
      const Json note = parse_note(text);
      gltf::read_node_extras(note, scene.nodes[node]);
      nodes.try_emplace(note.index("id", max_nodes), node);
    } catch (const Error& error) {
      warn(warnings, "Ossa's note on node \"{}\" is not read: {}", node_label(scene, node),
           error.what());
    }
  }
  for (const auto& [index, text] : notes.morphs) {
    Morph& morph = scene.morphs[index];
    try {
      if (apply_morph_note(parse_note(text), nodes, morph)) continue;
      warn(warnings, "morph \"{}\" moves or follows joints that the file no longer has",
           morph.name);
    } catch (const Error& error) {
      warn(warnings, "Ossa's note on morph \"{}\" is not read: {}", morph.name, error.what());
    }
  }
}

}  // namespace ossa

#include <set>

#include "ossa/base/parse.h"
#include "ossa/base/text.h"
#include "ossa/formats/fbx/fbx.h"
#include "ossa/formats/fbx/reading.h"
#include "ossa/formats/rig_notes.h"
#include "ossa/formats/stated_skin.h"

namespace ossa {
namespace fbx {
namespace {

/// What a user would call an object that a Scene has no place for; otherwise empty.
std::string_view unread_kind(const Object& object) {
  if (object.is("Model", "Camera")) return "cameras (their nodes stay)";
  if (object.is("Model", "Light")) return "lights (their nodes stay)";
  if (object.is("Constraint")) return "constraints";
  if (object.is("Deformer", "VertexCacheDeformer")) return "vertex caches";
  if (object.is("Audio")) return "sound";
  const bool polygonal = object.subtype == "Mesh" || object.subtype == "Shape";
  return object.is("Geometry") && !polygonal ? "curves and NURBS" : "";
}

/// Whether a property's curves do anything, where we read none of them.
bool is_unread_motion(const Object& object, std::string_view property, const Take& take) {
  const bool transforms = property.starts_with("Lcl ") || property.ends_with("Rotation") ||
                          property.ends_with("Pivot") || property.ends_with("Offset");
  if (property == "DeformPercent" || (object.is("Model") && transforms)) return false;
  const Animated animated(take, object, property);
  return std::ranges::any_of(curves_of(std::array{&animated}), [](const KeyCurve* curve) {
    return curve->keys.front().value != curve->keys[curve->keys.size() / 2].value ||
           curve->keys.front().value != curve->keys.back().value;
  });
}

void warn_of_unread(const Document& document, std::span<const Take> takes, Warnings& warnings) {
  std::set<std::string> unread;
  for (const Object& object : document.objects) {
    if (const std::string_view kind = unread_kind(object); !kind.empty()) unread.emplace(kind);
  }
  for (const Take& take : takes) {
    for (const auto& [key, tracks] : take.tracks) {
      if (is_unread_motion(*key.first, key.second, take)) {
        unread.insert(fmt::format("animation of \"{}\"", document.decode(key.second)));
      }
    }
  }
  if (unread.empty()) return;
  warn(warnings, "left out: {}", join(std::vector(unread.begin(), unread.end())));
}

void read_notes(Reading& reading, const MorphOf& morphs) {
  const auto note_on = [&](const Object& object) {
    return reading.document.decode(object.properties.text(note_property));
  };
  RigNotes notes;
  // From our own metres to each node's, which differ where a top node's scale was cancelled.
  std::vector<float> factors(reading.scene.nodes.size(), 1);
  for (const Model& model : reading.hierarchy.models) {
    if (model.object->properties.has(note_property))
      notes.nodes[model.node] = note_on(*model.object);
    if (model.parent != none) factors[model.node] = model.unit / reading.settings.metres_per_unit;
  }
  for (const Object& object : reading.document.objects) {
    if (!morphs.contains(&object) || !object.properties.has(note_property)) continue;
    notes.morphs[morphs.at(&object)] = note_on(object);
  }
  apply_rig_notes(notes, reading.scene, reading.warnings);
  for (Morph& morph : reading.scene.morphs) {
    for (JointOffset& it : morph.joint_offsets) it.offset *= factors[it.node];
  }
}

Origin describe(const Document& document, const Settings& settings) {
  const RecordFile& file = document.file;
  Origin origin{.format = "FBX"};
  origin.facts = {
      {"version", fmt::format("{}.{} {}", file.version / 1000, file.version % 1000 / 100,
                              file.binary ? "binary" : "ASCII")},
      {"units", fmt::format("{:g} m", settings.metres_per_unit)},
      {"up", axis_name(settings.up)}};
  if (settings.mirror != Vec3(1)) origin.facts.emplace_back("axes", "left-handed");
  if (!document.creator().empty()) {
    origin.facts.emplace_back("creator", document.decode(document.creator()));
  }
  return origin;
}

}  // namespace
}  // namespace fbx

Scene read_fbx(std::string_view bytes, const Path& path, const ReadOptions& options,
               Warnings& warnings) {
  using namespace fbx;
  const Document document(bytes);
  const Settings settings = read_settings(document);
  Budget budget(bytes.size());
  Scene scene{.origin = describe(document, settings)};
  const std::vector<Take> takes = read_takes(document, settings, budget);
  const Hierarchy hierarchy = read_hierarchy(document, settings, takes, budget, scene);

  Reading reading{document, settings, hierarchy, budget, scene, warnings};
  const MaterialOf materials = read_materials(reading, path, options);
  const MorphOf morphs = read_animation(reading, takes);
  read_meshes(reading, materials, morphs);
  settle_skinning(scene);
  read_notes(reading, morphs);
  warn_of_unread(document, takes, warnings);
  return scene;
}

}  // namespace ossa

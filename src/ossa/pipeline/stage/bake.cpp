#include "ossa/pipeline/stage/bake.h"

#include <set>

#include "ossa/gear/borrow.h"
#include "ossa/model/edit.h"

namespace ossa::staging {
namespace {

/// Where the parts of an appended scene begin.
struct Offsets {
  NodeIndex top = none;  ///< Its nodes follow this one.
  MorphIndex morphs = 0;

  NodeIndex node(NodeIndex own) const { return own == none ? none : top + 1 + own; }
};

/// Appends copies of the named things, and returns them.
template <class T>
std::span<T> append(std::vector<T>& all, const std::vector<T>& more, const std::string& owner) {
  std::set<std::string_view> taken;
  for (const T& it : all) taken.insert(it.name);
  const bool clashes = std::ranges::any_of(
      more, [&](const T& it) { return !it.name.empty() && taken.contains(it.name); });
  all.insert(all.end(), more.begin(), more.end());
  const std::span<T> added = std::span(all).last(more.size());
  for (T& it : added) {
    if (clashes) it.name = owner + "_" + it.name;
  }
  return added;
}

/// What only makes sense of a character on its own, such as templates and VRM springs, stays
/// behind.
Offsets append_scene(Scene& to, const Scene& from, const std::string& name, const Transform& rest) {
  std::string top_name = unused_node_name(to, name);
  while (find_node(from, top_name) != none)
    top_name = unused_node_name(to, top_name.append("_stage"));
  const Offsets offsets{add_node(to, {.name = top_name, .rest = rest}),
                        static_cast<MorphIndex>(to.morphs.size())};
  for (Node& node : append(to.nodes, from.nodes, top_name)) {
    node.parent = node.parent == none ? offsets.top : offsets.node(node.parent);
    if (node.mesh != none) node.mesh += to.meshes.size();
    if (node.skin != none) node.skin += to.skins.size();
    node.file_order = none;
    node.carried = {};
  }
  for (Skin& skin : append(to.skins, from.skins, top_name)) {
    for (NodeIndex& joint : skin.joints) joint = offsets.node(joint);
    skin.carried = {};
  }
  for (Morph& morph : append(to.morphs, from.morphs, top_name)) {
    for (JointOffset& offset : morph.joint_offsets) offset.node = offsets.node(offset.node);
    if (!morph.driver) continue;
    morph.driver->node = offsets.node(morph.driver->node);
    morph.driver->relative_to = offsets.node(morph.driver->relative_to);
  }

  // One surface for each material, so that meshes which share one still do.
  Mesh swatches;
  for (MaterialIndex m = 0; m < std::ssize(from.materials); ++m) {
    swatches.surfaces.push_back({.material = m});
  }
  borrow_materials(to, from, swatches);
  for (Mesh& mesh : append(to.meshes, from.meshes, top_name)) {
    mesh.carried = {};
    mesh.wear = nullptr;
    for (MorphTarget& target : mesh.targets) target.morph += offsets.morphs;
    for (Surface& surface : mesh.surfaces) {
      if (surface.material != none) surface.material = swatches.surfaces[surface.material].material;
      surface.carried = {};
      surface.patches = {};
    }
  }
  return offsets;
}

void append_player(const perform::Recording& recording, Scene& scene, Clip& clip) {
  const perform::Repertoire& character = *recording.repertoire;
  const Offsets offsets = append_scene(scene, character.scene, recording.name,
                                       {recording.frames.front().placement.translation});
  std::vector<float> seconds;
  std::vector<Vec3> places;
  std::vector<Quat> headings;
  for (const perform::RecordedFrame& frame : recording.frames) {
    seconds.push_back(recording.time_of(seconds.size()));
    places.push_back(frame.placement.translation);
    headings.push_back(frame.placement.rotation);
  }
  const Shared<float> times = std::move(seconds);
  clip.channels.push_back({offsets.top, Property::translation, vector_curve(times, places)});
  clip.channels.push_back({offsets.top, Property::rotation, rotation_curve(times, headings)});

  Clip own = recorded_clip(recording);
  for (const auto& [node, property, curve] : own.channels) {
    clip.channels.push_back({offsets.node(node), property, curve});
  }
  for (const auto& [morph, curve] : own.morph_channels) {
    clip.morph_channels.push_back({morph + offsets.morphs, curve});
  }
  // A scene has one humanoid, and a clip one body's contacts: the first player's.
  if (scene.declared_roles) return;
  scene.skinning = character.scene.skinning;
  scene.declared_roles = character.body.roles;
  for (NodeIndex& node : scene.declared_roles->values) node = offsets.node(node);
  clip.contacts = std::move(own.contacts);
}

}  // namespace

Scene bake_scene(std::span<const perform::Recording> recordings, std::span<const SetPiece> set,
                 std::string clip_name) {
  Scene scene;
  Clip clip{.name = std::move(clip_name), .root_space = RootSpace::root_motion};
  for (const perform::Recording& recording : recordings) append_player(recording, scene, clip);
  for (const SetPiece& piece : set) append_scene(scene, piece.scene, piece.name, piece.placement);
  scene.clips.push_back(std::move(clip));
  return scene;
}

}  // namespace ossa::staging

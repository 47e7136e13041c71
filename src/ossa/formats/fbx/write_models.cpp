#include "ossa/formats/fbx/writing.h"

namespace ossa::fbx {
namespace {

/// The sine of 64 degrees. Nearer to gimbal lock, Euler angles race and need many keys.
constexpr double calm_closeness = 0.9;

/// XYZ, which every importer handles best, unless a node's motion comes near its gimbal lock.
RotationOrder calmest_order(std::span<const Curve* const> curves) {
  RotationOrder best = RotationOrder::xyz;
  double best_closeness = infinity;
  for (const RotationOrder order : {RotationOrder::xyz, RotationOrder::yzx, RotationOrder::zxy,
                                    RotationOrder::xzy, RotationOrder::yxz, RotationOrder::zyx}) {
    double closeness = 0;
    for (const Curve* curve : curves) {
      for (const float time_s : curve->times) {
        closeness = std::max(closeness, gimbal_closeness(sample_rotation(*curve, time_s), order));
      }
    }
    if (closeness < calm_closeness) return order;
    if (closeness < best_closeness) {
      best = order;
      best_closeness = closeness;
    }
  }
  return best;
}

/// Importers want a skeleton without gaps, so a node between two bones is a bone too.
std::vector<bool> find_bones(const Scene& scene) {
  std::vector<bool> bones(scene.nodes.size());
  for (const Skin& skin : scene.skins) {
    for (const NodeIndex joint : skin.joints) bones[joint] = true;
  }
  std::vector<bool> under_bone(bones.size());
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const Node& node = scene.nodes[i];
    if (node.kind != NodeKind::object) bones[i] = true;
    under_bone[i] = node.parent != none && (bones[node.parent] || under_bone[node.parent]);
  }
  for (std::size_t i = bones.size(); i-- > 0;) {
    if (bones[i] && under_bone[i]) bones[scene.nodes[i].parent] = true;
  }
  return bones;
}

/// Our unweighted vertices stay where they were modelled, but FBX's follow their model, which so
/// has to stand at the origin.
bool has_loose_vertices(const Scene& scene, const Node& node) {
  if (node.mesh == none || node.skin == none) return false;
  return std::ranges::any_of(scene.meshes[node.mesh].surfaces, [](const Surface& surface) {
    const Shared<std::uint32_t>& first = surface.influences.first;
    return first.empty() || std::ranges::adjacent_find(first) != first.end();
  });
}

ObjectId add_model(Graph& graph, std::string_view name, std::string_view subtype,
                   const Transform& rest, RotationOrder order, ObjectId parent,
                   std::string_view note = {}) {
  const auto [id, model] = graph.add("Model", "Model", name, subtype);
  model.add("Version", 232);
  PropertyList properties(model);
  properties.choice("RotationOrder", static_cast<int>(order));
  properties.flag("RotationActive", true);
  properties.choice("InheritType", 1);
  properties.integer("DefaultAttributeIndex", 0);
  const std::array<glm::dvec3, 3> values{glm::dvec3(rest.translation) * units_per_metre,
                                         to_euler(rest.rotation, order), rest.scale};
  for (int i = 0; i < 3; ++i) properties.vector(property_names[i], property_names[i], values[i]);
  properties.user_text(note_property, note);
  model.add("Shading", true);
  model.add("Culling", "CullingOff");
  graph.connect(id, parent);

  if (subtype != "Mesh") {
    const auto [attribute_id, attribute] =
        graph.add("NodeAttribute", "NodeAttribute", name, subtype);
    attribute.add("TypeFlags", subtype == "Null" ? "Null" : "Skeleton");
    graph.connect(attribute_id, id);
  }
  return id;
}

}  // namespace

void write_models(Writing& writing) {
  const Scene& scene = writing.scene;
  std::vector<NodeModels>& models = writing.models;
  models.resize(scene.nodes.size());
  std::vector<bool> acts(scene.nodes.size());  // Has children or channels.
  std::vector<std::vector<const Curve*>> rotations(scene.nodes.size());
  for (const Clip& clip : scene.clips) {
    for (const NodeChannel& channel : clip.channels) {
      acts[channel.node] = true;
      if (channel.property == Property::rotation) rotations[channel.node].push_back(&channel.curve);
    }
  }
  for (const Node& node : scene.nodes) {
    if (node.parent != none) acts[node.parent] = true;
  }
  const std::vector<bool> bones = find_bones(scene);

  for (NodeIndex i = 0; i < std::ssize(scene.nodes); ++i) {
    const Node& node = scene.nodes[i];
    NodeModels& own = models[i];
    own.is_bone = bones[i];
    own.order = calmest_order(rotations[i]);
    // A model is a bone or a mesh, never both. And importers take a skinned mesh out of the
    // hierarchy, or let its own motion move it.
    const bool loose = has_loose_vertices(scene, node);
    const bool is_mesh =
        node.mesh != none && !own.is_bone && !loose && (node.skin == none || !acts[i]);
    const std::string name = node_label(scene, i);
    own.id = own.mesh_id =
        add_model(writing.graph, name,
                  own.is_bone ? "LimbNode"
                  : is_mesh   ? "Mesh"
                              : "Null",
                  node.rest, own.order, node.parent == none ? root_id : models[node.parent].id,
                  writing.notes.nodes[i]);
    if (node.mesh != none && !is_mesh) {
      own.mesh_id =
          add_model(writing.graph, name + "_mesh", "Mesh", {}, {}, loose ? root_id : own.id);
    }
  }
}

}  // namespace ossa::fbx

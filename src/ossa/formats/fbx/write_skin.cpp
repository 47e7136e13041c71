#include "ossa/formats/fbx/binding.h"
#include "ossa/formats/stated_skin.h"

namespace ossa::fbx {
namespace {

using glm::dmat4;

/// What one joint moves.
struct Cluster {
  std::vector<std::int32_t> points;
  std::vector<double> weights;
};

bool is_invertible(const dmat4& matrix) { return std::isnormal(determinant(matrix)); }

std::vector<Cluster> gather_clusters(const Mesh& mesh, const Skin& skin,
                                     const ControlPoints& points) {
  std::vector<Cluster> clusters(skin.joints.size());
  for (std::int32_t point = 0; point < std::ssize(points.vertex_of); ++point) {
    const auto [s, v] = points.vertex_of[point];
    if (mesh.surfaces[s].influences.empty()) continue;
    for (const Influence& influence : mesh.surfaces[s].influences.of(v)) {
      Cluster& cluster = clusters[influence.joint];
      if (cluster.points.empty() || cluster.points.back() != point) {
        cluster.points.push_back(point);
        cluster.weights.push_back(0);
      }
      cluster.weights.back() += influence.weight;
    }
  }
  return clusters;
}

/// Where the mesh stood when it was bound, judged by the topmost joint that moves it.
dmat4 mesh_placement(const Skin& skin, std::span<const Cluster> clusters, const Binding& binding) {
  dmat4 placement(1);
  NodeIndex top = std::numeric_limits<NodeIndex>::max();
  for (std::size_t j = 0; j < clusters.size(); ++j) {
    const dmat4 placed = binding.world(skin.joints[j]) * dmat4(skin.inverse_binds[j]);
    if (clusters[j].points.empty() || skin.joints[j] >= top || !is_invertible(placed)) continue;
    top = skin.joints[j];
    placement = placed;
  }
  return placement;
}

void state_skinning(Element& deformer, Skinning rule, const Mesh& mesh,
                    const ControlPoints& points) {
  constexpr std::array<std::string_view, 3> types{"Linear", "DualQuaternion", "Blend"};
  deformer.add("SkinningType", types[static_cast<int>(rule)]);
  if (rule != Skinning::blend) return;
  std::vector<std::int32_t> indices;
  std::vector<double> shares;
  for (const auto [s, v] : points.vertex_of) {
    indices.push_back(indices.size());
    shares.push_back(dual_share_at(mesh.surfaces[s], v));
  }
  deformer.add("Indexes", indices);
  deformer.add("BlendWeights", shares);
}

}  // namespace

void write_skin(Writing& writing, NodeIndex node, const ControlPoints& points, ObjectId geometry,
                Binding& binding) {
  const Scene& scene = writing.scene;
  Graph& graph = writing.graph;
  const Skin& skin = scene.skins[scene.nodes[node].skin];
  const Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
  const auto clusters = gather_clusters(mesh, skin, points);
  const dmat4 placement = mesh_placement(skin, clusters, binding);
  binding.place_mesh(node, placement);

  const auto [skin_id, deformer] = graph.add("Deformer", "Deformer", skin.name, "Skin");
  deformer.add("Version", 101);
  deformer.add("Link_DeformAcuracy", 50.0);
  state_skinning(deformer, skinning_of(scene, mesh), mesh, points);
  graph.connect(skin_id, geometry);

  for (std::size_t j = 0; j < clusters.size(); ++j) {
    // Importers need TransformLink * Transform to be the one placement, in every cluster. The
    // inverse bind of a joint that moves nothing may be anything, so its pose decides.
    const NodeIndex joint = skin.joints[j];
    dmat4 mesh_to_joint(skin.inverse_binds[j]);
    dmat4 world = binding.world(joint);
    if (!clusters[j].points.empty()) {
      if (is_invertible(mesh_to_joint)) world = placement * inverse(mesh_to_joint);
    } else if (is_invertible(world)) {
      mesh_to_joint = inverse(world) * placement;
    }

    const auto [id, cluster] =
        graph.add("Deformer", "SubDeformer", node_label(scene, joint), "Cluster");
    cluster.add("Version", 100);
    cluster.add("UserData", "", "");
    if (!clusters[j].points.empty()) {
      cluster.add("Indexes", clusters[j].points);
      cluster.add("Weights", clusters[j].weights);
    }
    cluster.add("Transform", in_file_units(mesh_to_joint));
    cluster.add("TransformLink", in_file_units(binding.place_joint(joint, world)));
    cluster.add("TransformAssociateModel", in_file_units(binding.armature_world(joint)));
    graph.connect(id, skin_id);
    graph.connect(writing.models[joint].id, id);
  }
}

}  // namespace ossa::fbx

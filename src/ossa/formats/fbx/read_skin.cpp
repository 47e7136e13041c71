#include <glm/gtc/type_ptr.hpp>

#include "ossa/formats/fbx/reading.h"
#include "ossa/formats/stated_skin.h"
#include "ossa/model/pose.h"

namespace ossa::fbx {
namespace {

using glm::dmat4;
using PointWeights = std::vector<std::vector<Influence>>;

std::optional<dmat4> read_matrix(const Record& record) {
  const auto numbers = record.numbers<double>();
  if (numbers.size() != 16) return std::nullopt;
  dmat4 matrix = glm::make_mat4(numbers.data());
  for (int column = 0; column < 4; ++column) matrix[column][3] = column == 3 ? 1 : 0;
  return matrix;
}

/// From the space of a mesh's node to that of a bone's, as they stood when they were bound.
Mat4 inverse_bind(Reading& reading, const Record& cluster, const Model& bone, const Model& mesh,
                  const BindMatrices& bind_poses) {
  const auto posed = [&](const Model& model) {
    const auto found = bind_poses.find(model.object->record.integer());
    return found == bind_poses.end() ? std::nullopt : std::optional(found->second);
  };
  // In a file, unlike in the FBX SDK, `Transform` is relative to the bone.
  std::optional<dmat4> mesh_to_bone = read_matrix(cluster["Transform"]);
  if (!mesh_to_bone) {
    std::optional<dmat4> bone_world = read_matrix(cluster["TransformLink"]);
    if (!bone_world) bone_world = posed(bone);
    if (bone_world && posed(mesh)) mesh_to_bone = inverse(*bone_world) * *posed(mesh);
  }
  if (mesh_to_bone) {
    return Mat4(dmat4(file_to_node(bone, reading.settings)) * *mesh_to_bone *
                inverse(dmat4(file_to_node(mesh, reading.settings))));
  }
  reading.budget.spend(16 * reading.scene.nodes.size());
  const std::vector<Mat4> world = world_matrices(reading.scene, rest_pose(reading.scene).local);
  return inverse(world[bone.node]) * world[mesh.node];
}

void add_weights(const Record& cluster, std::uint32_t joint, PointWeights& weights,
                 Budget& budget) {
  const auto points = cluster["Indexes"].numbers<std::int64_t>();
  const auto shares = cluster["Weights"].numbers<float>();
  if (points.size() != shares.size()) {
    fail("has {} weights for {} vertices", shares.size(), points.size());
  }
  budget.spend(2 * points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!std::isfinite(shares[i])) fail("weight {} is NaN or infinite", i);
    // Points that are in no polygon have no vertex.
    if (shares[i] <= 0 || static_cast<std::size_t>(points[i]) >= weights.size()) continue;
    std::vector<Influence>& own = weights[points[i]];
    if (own.empty() || own.back().joint != joint) own.push_back({joint, 0});
    own.back().weight += shares[i];
  }
}

/// Returns what they added up to.
float normalise(std::vector<Influence>& influences) {
  double sum = 0;
  for (const Influence& influence : influences) sum += influence.weight;
  for (Influence& influence : influences) influence.weight /= sum;
  return static_cast<float>(std::min<double>(sum, std::numeric_limits<float>::max()));
}

/// In FBX a vertex without weights follows its mesh's node, which so becomes one more joint.
void weight_surface(Surface& surface, const PointWeights& weights, NodeIndex mesh_node, Skin& skin,
                    Budget& budget) {
  std::vector<std::uint32_t> first{0};
  std::vector<Influence> items;
  for (const std::uint32_t point : surface.source_vertices) {
    budget.spend(2 * weights[point].size());
    items.insert(items.end(), weights[point].begin(), weights[point].end());
    if (weights[point].empty()) {
      if (skin.joints.back() != mesh_node) {
        skin.joints.push_back(mesh_node);
        skin.inverse_binds.emplace_back(1);
      }
      items.push_back({static_cast<std::uint32_t>(skin.joints.size() - 1), 1});
    }
    first.push_back(items.size());
  }
  surface.influences = {std::move(first), std::move(items)};
}

/// One for each point, or none for a linear skin.
std::vector<float> read_dual_shares(const Record& deformer, std::size_t point_count,
                                    Budget& budget) {
  const std::string_view type = deformer["SkinningType"].text();
  if (type == "DualQuaternion") return std::vector(point_count, 1.0f);
  if (type != "Blend") return {};
  const auto points = deformer["Indexes"].numbers<std::int64_t>();
  const auto stated = deformer["BlendWeights"].numbers<float>();
  if (!points.empty() && !stated.empty() && points.size() != stated.size()) {
    fail("has {} blend weights for {} vertices", stated.size(), points.size());
  }
  budget.spend(points.size() + stated.size());
  std::vector<float> shares(point_count);
  for (std::size_t i = 0; i < stated.size(); ++i) {
    if (!std::isfinite(stated[i])) fail("blend weight {} is NaN or infinite", i);
    const std::size_t point = points.empty() ? i : static_cast<std::size_t>(points[i]);
    if (point < point_count) shares[point] = std::clamp(stated[i], 0.0f, 1.0f);
  }
  return shares;
}

}  // namespace

BindMatrices read_bind_poses(const Document& document) {
  BindMatrices matrices;
  for (const Object& object : document.objects) {
    if (!object.is("Pose", "BindPose")) continue;
    for (const Record& entry : object.record.children) {
      if (const std::optional<dmat4> matrix = read_matrix(entry["Matrix"])) {
        matrices.emplace(entry["Node"].integer(), *matrix);
      }
    }
  }
  return matrices;
}

SkinIndex read_skin(Reading& reading, const Model& model, const Object& geometry,
                    const BindMatrices& bind_poses, Mesh& mesh) {
  const std::vector<const Object*> deformers = geometry.sources_of("Deformer", "Skin");
  if (deformers.empty()) return none;
  if (deformers.size() > 1) {
    warn(reading.warnings, "mesh \"{}\" has {} skins; only the first is read", mesh.name,
         deformers.size());
  }
  const Object& deformer = *deformers.front();
  reading.budget.spend(deformer.sources.size());
  Skin skin{deformer.name};
  PointWeights weights(point_count(mesh));
  for (const Object* cluster : deformer.sources_of("Deformer", "Cluster")) {
    reading.budget.spend(sizeof(Mat4) + cluster->sources.size());
    const Object* bone_object = cluster->source_of("Model");
    if (bone_object == nullptr) continue;
    const Model& bone = reading.hierarchy[bone_object];
    with_context(fmt::format("joint \"{}\"", bone_object->name), [&] {
      add_weights(cluster->record, skin.joints.size(), weights, reading.budget);
      skin.joints.push_back(bone.node);
      skin.inverse_binds.push_back(inverse_bind(reading, cluster->record, bone, model, bind_poses));
    });
  }
  if (std::ranges::all_of(weights, [](const auto& it) { return it.empty(); })) return none;

  const auto shares = read_dual_shares(deformer.record, weights.size(), reading.budget);
  std::vector<float> sums;
  std::ranges::transform(weights, std::back_inserter(sums), normalise);
  for (Surface& surface : mesh.surfaces) {
    weight_surface(surface, weights, model.node, skin, reading.budget);
    surface.influences.stated_sums = sums_worth_stating(by_vertex(surface, sums));
    if (!shares.empty()) surface.dual_shares = by_vertex(surface, shares);
  }
  reading.scene.skins.push_back(std::move(skin));
  return static_cast<int>(reading.scene.skins.size()) - 1;
}

}  // namespace ossa::fbx

#include "ossa/formats/fbx/writing.h"

namespace ossa::fbx {
namespace {

ObjectId write_shape(Writing& writing, const Mesh& mesh, const ControlPoints& points,
                     std::size_t target, std::string_view name) {
  std::map<std::int32_t, std::pair<Vec3, Vec3>> offsets;  // Of position and normal, by point.
  for (std::size_t s = 0; s < mesh.surfaces.size(); ++s) {
    const MorphDeltas& deltas = mesh.surfaces[s].deltas[target];
    writing.lose(!deltas.tangents.empty(), "the tangents of morphs");
    for (std::size_t i = 0; i < deltas.vertices.size(); ++i) {
      offsets.try_emplace(points.point_of[s][deltas.vertices[i]], deltas.positions[i],
                          deltas.normals.empty() ? Vec3(0) : deltas.normals[i]);
    }
  }
  if (offsets.empty()) offsets.try_emplace(0);  // Importers drop or refuse a shape without any.

  std::vector<std::int32_t> indices;
  std::vector<double> positions;
  std::vector<double> normals;
  for (const auto& [point, offset] : offsets) {
    indices.push_back(point);
    append(positions, offset.first, units_per_metre);
    append(normals, offset.second);
  }
  const auto [id, shape] = writing.graph.add("Geometry", "Geometry", name, "Shape");
  shape.add("Version", 100);
  shape.add("Indexes", indices);
  shape.add("Vertices", positions);
  shape.add("Normals", normals);
  return id;
}

/// `targets` are those of one morph, by the weight at which each is reached.
ObjectId write_channel(Writing& writing, const Mesh& mesh, const ControlPoints& points,
                       MorphIndex index, const std::multimap<float, std::size_t>& targets) {
  const Morph& morph = writing.scene.morphs[index];
  const auto [id, channel] =
      writing.graph.add("Deformer", "SubDeformer", morph.name, "BlendShapeChannel");
  std::vector<double> full_percents;
  for (const auto [full_at, target] : targets) {
    full_percents.push_back(100.0 * full_at);
    const bool is_last = full_percents.size() == targets.size();
    const std::string name = is_last ? morph.name : fmt::format("{}_{}", morph.name, full_at);
    writing.graph.connect(write_shape(writing, mesh, points, target, name), id);
  }
  channel.add("Version", 100);
  PropertyList properties(channel);
  properties.number("DeformPercent", 100.0 * morph.rest_weight);
  properties.user_text(note_property, writing.notes.morphs[index]);
  channel.add("DeformPercent", 100.0 * morph.rest_weight);
  channel.add("FullWeights", full_percents);
  return id;
}

}  // namespace

void write_shapes(Writing& writing, const Mesh& mesh, const ControlPoints& points,
                  ObjectId geometry) {
  if (mesh.targets.empty() || points.vertex_of.empty()) return;
  std::map<MorphIndex, std::multimap<float, std::size_t>> by_morph;
  for (std::size_t i = 0; i < mesh.targets.size(); ++i) {
    by_morph[mesh.targets[i].morph].emplace(mesh.targets[i].full_at, i);
  }
  const auto [id, deformer] = writing.graph.add("Deformer", "Deformer", mesh.name, "BlendShape");
  deformer.add("Version", 100);
  writing.graph.connect(id, geometry);
  for (const auto& [morph, targets] : by_morph) {
    const ObjectId channel = write_channel(writing, mesh, points, morph, targets);
    writing.graph.connect(channel, id);
    writing.channels[morph].push_back(channel);
  }
}

}  // namespace ossa::fbx

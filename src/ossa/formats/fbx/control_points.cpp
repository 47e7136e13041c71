#include "ossa/base/bytes.h"
#include "ossa/formats/fbx/writing.h"
#include "ossa/formats/stated_skin.h"

namespace ossa::fbx {
namespace {

/// For each vertex, the bytes of all that FBX keeps by point: place, weights and morph offsets.
std::vector<std::string> point_data(const Surface& surface) {
  std::vector<std::string> data(surface.positions.size());
  for (std::size_t v = 0; v < data.size(); ++v) {
    append_number(data[v], surface.positions[v]);
    if (surface.influences.empty()) continue;
    append_number(data[v], dual_share_at(surface, v));
    for (const Influence& influence : surface.influences.of(v)) append_number(data[v], influence);
  }
  for (std::size_t target = 0; target < surface.deltas.size(); ++target) {
    const MorphDeltas& deltas = surface.deltas[target];
    for (std::size_t i = 0; i < deltas.vertices.size(); ++i) {
      append_number(data[deltas.vertices[i]], target);
      append_number(data[deltas.vertices[i]], deltas.positions[i]);
    }
  }
  return data;
}

}  // namespace

ControlPoints find_control_points(const Mesh& mesh) {
  // Copies of a source vertex are one point if nothing has since told them apart. A vertex without
  // a source number gets one of its own, after all real ones.
  std::map<std::pair<std::uint64_t, std::string>, std::vector<ControlPoints::Vertex>> copies;
  std::uint64_t own_number = std::uint64_t{1} << 32;
  ControlPoints points;
  for (std::uint32_t s = 0; s < mesh.surfaces.size(); ++s) {
    const Surface& surface = mesh.surfaces[s];
    std::vector<std::string> data = point_data(surface);
    for (VertexIndex v = 0; v < data.size(); ++v) {
      const std::uint64_t number =
          surface.source_vertices.empty() ? own_number++ : surface.source_vertices[v];
      copies[{number, std::move(data[v])}].push_back({s, v});
    }
    points.point_of.emplace_back(data.size());
  }
  for (const auto& [key, vertices] : copies) {
    for (const auto [s, v] : vertices) points.point_of[s][v] = points.vertex_of.size();
    points.vertex_of.push_back(vertices.front());
  }
  return points;
}

}  // namespace ossa::fbx

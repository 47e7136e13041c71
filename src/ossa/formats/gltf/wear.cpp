#include "ossa/formats/gltf/wear.h"

#include "ossa/formats/gltf/schema.h"

namespace ossa::gltf {
namespace {

/// Covered points are whole numbers of this length, each counted from the point before it.
constexpr float point_step_m = 1e-4f;
constexpr int highest_layer = 1'000'000;

template <class T>
std::vector<T> read_list(const Json& holder, std::string_view key) {
  std::vector<T> values;
  for (const Json& item : holder.list(key)) {
    if (!item.read(values.emplace_back())) fail("\"{}\" has an item of the wrong type", key);
  }
  return values;
}

CoveredSkin read_covers(const Json& json) {
  const std::vector<int> steps = read_list<int>(json, "points");
  std::vector<Vec3> points;
  glm::dvec3 at(0);
  for (std::size_t i = 0; i + 2 < steps.size(); i += 3) {
    at += glm::dvec3(steps[i], steps[i + 1], steps[i + 2]);
    points.push_back(Vec3(at) * point_step_m);
  }
  const std::vector<std::size_t> runs = read_list<std::size_t>(json, "vertices");
  std::vector<VertexIndex> vertices;
  for (std::size_t i = 0; i + 1 < runs.size() && runs[i + 1] <= points.size() - vertices.size();
       i += 2) {
    for (std::size_t k = 0; k < runs[i + 1]; ++k) vertices.push_back(runs[i] + k);
  }
  if (steps.size() != 3 * vertices.size()) {
    fail("\"covers\" does not have one point for each vertex; dress the body again");
  }
  return {static_cast<std::uint32_t>(json.get("skin", std::size_t{0})), std::move(vertices),
          std::move(points)};
}

Json covers_extras(const CoveredSkin& covers) {
  Json runs;
  for (std::size_t first = 0, end = 1; first < covers.vertices.size(); ++end) {
    if (end < covers.vertices.size() && covers.vertices[end] == covers.vertices[end - 1] + 1) {
      continue;
    }
    runs.push(covers.vertices[first]);
    runs.push(end - first);
    first = end;
  }
  Json steps;
  glm::ivec3 last(0);
  for (const Vec3 point : covers.points) {
    const glm::ivec3 at(round(clamp(point / point_step_m, -1e9f, 1e9f)));
    for (int axis = 0; axis < 3; ++axis) steps.push(at[axis] - last[axis]);
    last = at;
  }
  return object({{"skin", covers.skin_hash}, {"vertices", runs}, {"points", steps}});
}

}  // namespace

std::shared_ptr<const Wear> read_wear(const Json& json) {
  if (!json) return nullptr;
  return with_context("extras.ossa.wear", [&] {
    return std::make_shared<const Wear>(
        Wear{.kind = named<WearKind>(json.text("kind", "garment"), wear_kind_names),
             .layer = std::clamp(json.get("layer", 1), 0, highest_layer),
             .socket = json.text("socket"),
             .hangs_free = json.get("hangsFree", false),
             .hides = read_list<std::string>(json, "hides"),
             .covers = read_covers(json["covers"])});
  });
}

Json wear_extras(const Wear& wear) {
  Json json = object({{"kind", name_of(wear.kind, wear_kind_names)}, {"layer", wear.layer}});
  json.set_unless("socket", wear.socket, std::string());
  json.set_unless("hangsFree", wear.hangs_free, false);
  for (const std::string& patch : wear.hides) json.at("hides").push(patch);
  if (!wear.covers.vertices.empty()) json.set("covers", covers_extras(wear.covers));
  return json;
}

}  // namespace ossa::gltf

#include "ossa/formats/gltf/extras.h"
#include "ossa/formats/gltf/in_betweens.h"
#include "ossa/formats/gltf/wear.h"
#include "ossa/formats/gltf/writing.h"
#include "ossa/model/pose.h"

namespace ossa::gltf {
namespace {

void add_bounds(Json& accessor, std::span<const Vec3> points, bool with_origin) {
  Bounds bounds;
  if (with_origin) bounds.add(Vec3(0));
  for (const Vec3 point : points) bounds.add(point);
  accessor.set("min", bounds.min);
  accessor.set("max", bounds.max);
}

/// Joint numbers and triangle corners go in the smallest type that holds them.
template <class Narrow>
int add_as(BufferWriter& buffers, std::span<const std::uint32_t> values, std::size_t width, Use use,
           Component component) {
  return buffers.add(std::vector<Narrow>(values.begin(), values.end()), width, use, component);
}

/// Heaviest first, so that a player that takes only four loses least. No joint comes twice, and the
/// weights add up to 1.
void tidy_influences(std::span<const Influence> given, std::vector<Influence>& tidy) {
  tidy.clear();
  double sum = 0;
  for (const Influence& influence : given) {
    if (influence.weight <= 0) continue;
    sum += influence.weight;
    const auto same = std::ranges::find(tidy, influence.joint, &Influence::joint);
    if (same == tidy.end()) {
      tidy.push_back(influence);
    } else {
      same->weight += influence.weight;
    }
  }
  for (Influence& influence : tidy) influence.weight = static_cast<float>(influence.weight / sum);
  std::ranges::sort(tidy, {}, [](Influence it) { return std::pair(-it.weight, it.joint); });
  if (tidy.empty()) tidy.push_back({0, 1});
}

void write_influences(BufferWriter& buffers, const Surface& surface, Json& attributes) {
  const std::size_t vertices = surface.positions.size();
  std::vector<std::vector<std::uint32_t>> joints;
  std::vector<std::vector<float>> weights;
  std::vector<Influence> tidy;
  for (std::size_t v = 0; v < vertices; ++v) {
    tidy_influences(surface.influences.of(v), tidy);
    for (std::size_t i = 0; i < tidy.size(); ++i) {
      if (i / 4 == joints.size()) {
        joints.emplace_back(4 * vertices);
        weights.emplace_back(4 * vertices);
      }
      joints[i / 4][4 * v + i % 4] = tidy[i].joint;
      weights[i / 4][4 * v + i % 4] = tidy[i].weight;
    }
  }
  for (std::size_t set = 0; set < joints.size(); ++set) {
    const std::uint32_t highest = std::ranges::max(joints[set]);
    if (highest > UINT16_MAX) fail("a skin has more than the 65536 joints that glTF allows");
    attributes.set(
        fmt::format("JOINTS_{}", set),
        highest > UINT8_MAX
            ? add_as<std::uint16_t>(buffers, joints[set], 4, Use::vertices, Component::u16)
            : add_as<std::uint8_t>(buffers, joints[set], 4, Use::vertices, Component::u8));
    attributes.set(fmt::format("WEIGHTS_{}", set), buffers.add(weights[set], 4, Use::vertices));
  }
}

int write_colors(BufferWriter& buffers, const Shared<Vec4>& colors) {
  const bool opaque = std::ranges::all_of(colors, [](Vec4 color) { return color.a == 1; });
  return opaque ? buffers.add(std::vector<Vec3>(colors.begin(), colors.end()), 3, Use::vertices)
                : buffers.add(colors, 4, Use::vertices);
}

Json write_attributes(BufferWriter& buffers, const Surface& surface) {
  Json attributes;
  const auto add = [&](std::string_view name, const auto& values, std::size_t width) {
    if (!values.empty()) attributes.set(name, buffers.add(values, width, Use::vertices));
  };
  add("POSITION", surface.positions, 3);
  add_bounds(buffers.accessor(attributes.get("POSITION", none)), surface.positions, false);
  add("NORMAL", surface.normals, 3);
  add("TANGENT", surface.tangents, 4);
  for (std::size_t set = 0; set < surface.uvs.size(); ++set) {
    add(fmt::format("TEXCOORD_{}", set), surface.uvs[set], 2);
  }
  for (std::size_t set = 0; set < surface.colors.size(); ++set) {
    attributes.set(fmt::format("COLOR_{}", set), write_colors(buffers, surface.colors[set]));
  }
  if (!surface.influences.empty()) write_influences(buffers, surface, attributes);
  add(dual_share_attribute, surface.dual_shares, 1);
  add(patch_attribute, std::vector<float>(surface.patches.begin(), surface.patches.end()), 1);
  for (const CustomAttribute& custom : surface.custom)
    add(custom.name, custom.values, custom.width);
  return attributes;
}

/// Sparse unless that would be larger.
int write_offsets(BufferWriter& buffers, std::size_t vertices, std::span<const VertexIndex> moved,
                  std::span<const Vec3> offsets) {
  if (offsets.size() * (sizeof(Vec3) + sizeof(VertexIndex)) < vertices * sizeof(Vec3)) {
    return buffers.add_sparse(vertices, moved.first(offsets.size()), offsets);
  }
  std::vector<Vec3> dense(vertices);
  for (std::size_t i = 0; i < offsets.size(); ++i) dense[moved[i]] = offsets[i];
  return buffers.add(dense, 3, Use::vertices);
}

Json write_targets(BufferWriter& buffers, const Surface& surface) {
  const std::size_t vertices = surface.positions.size();
  // Players expect all targets to have the same attributes.
  const auto any_has = [&](Shared<Vec3> MorphDeltas::* offsets) {
    return std::ranges::any_of(surface.deltas, [&](auto& it) { return !(it.*offsets).empty(); });
  };
  const bool normals = !surface.normals.empty() && any_has(&MorphDeltas::normals);
  const bool tangents = !surface.tangents.empty() && any_has(&MorphDeltas::tangents);
  Json targets;
  for (const MorphDeltas& it : surface.deltas) {
    const int positions = write_offsets(buffers, vertices, it.vertices, it.positions);
    add_bounds(buffers.accessor(positions), it.positions, it.vertices.size() < vertices);
    Json target = object({{"POSITION", positions}});
    if (normals) target.set("NORMAL", write_offsets(buffers, vertices, it.vertices, it.normals));
    if (tangents) target.set("TANGENT", write_offsets(buffers, vertices, it.vertices, it.tangents));
    targets.push(std::move(target));
  }
  return targets;
}

bool share_vertices(const Surface& a, const Surface& b) {
  const auto same_custom = [](const CustomAttribute& x, const CustomAttribute& y) {
    return x.name == y.name && x.values == y.values;
  };
  const auto same_deltas = [](const MorphDeltas& x, const MorphDeltas& y) {
    return x.vertices == y.vertices && x.positions == y.positions && x.normals == y.normals &&
           x.tangents == y.tangents;
  };
  return a.normals == b.normals && a.tangents == b.tangents && a.uvs == b.uvs &&
         a.colors == b.colors && a.influences.first == b.influences.first &&
         a.influences.items == b.influences.items && a.dual_shares == b.dual_shares &&
         a.patches == b.patches && std::ranges::equal(a.custom, b.custom, same_custom) &&
         std::ranges::equal(a.deltas, b.deltas, same_deltas);
}

struct WrittenVertices {
  const Surface* surface = nullptr;
  Json attributes;
  Json targets;
};
/// By the address of their positions: surfaces that share vertices in memory do so in the file.
using KnownVertices = std::map<const Vec3*, WrittenVertices>;

Json write_surface(Writing& out, const Surface& surface, KnownVertices& known) {
  WrittenVertices& vertices = known[surface.positions.data()];
  if (vertices.surface == nullptr || !share_vertices(surface, *vertices.surface)) {
    vertices = {&surface, write_attributes(out.buffers, surface),
                write_targets(out.buffers, surface)};
  }
  Json json = out.begin(surface);
  json.set("attributes", vertices.attributes);
  json.set_if_any("targets", vertices.targets);
  json.set_unless("material", surface.material, none);
  const bool triangles = surface.topology == Topology::polygons;
  if (!triangles) {
    json.set("mode",
             static_cast<int>(surface.topology == Topology::lines ? Mode::lines : Mode::points));
  }
  if (surface.corners.empty()) return json;
  const Use use = triangles ? Use::triangles : Use::indices;
  // The highest value of a type would restart a strip, and is forbidden.
  json.set("indices",
           surface.positions.size() <= UINT16_MAX
               ? add_as<std::uint16_t>(out.buffers, surface.corners, 1, use, Component::u16)
               : out.buffers.add(surface.corners, 1, use, Component::u32));
  return json;
}

void describe_targets(const Writing& out, const Mesh& mesh, Json& json) {
  const std::vector<Morph>& morphs = out.scene.morphs;
  const std::vector<float> rest = morph_weights_at(out.scene, nullptr, 0);
  std::vector<float> weights(mesh.targets.size());
  stored_weights(mesh, rest, weights);
  json.set("weights", std::span<const float>(weights));

  Json names;
  Json ossa;
  bool any_named = false;
  for (std::size_t t = 0; t < mesh.targets.size(); ++t) {
    const auto [morph, full_at] = mesh.targets[t];
    const std::string& name = morphs[morph].name;
    any_named = any_named || !name.empty();
    names.push(full_at == 1 ? name : fmt::format("{}_{:g}", name, 100 * full_at));
    if (out.listed_morphs[morph] == none) continue;
    Json entry = object({{"target", t}, {"morph", out.listed_morphs[morph]}});
    entry.set_unless("fullAt", full_at, 1.0f);
    ossa.at("targets").push(std::move(entry));
  }
  put_ossa(json, std::move(ossa));
  if (any_named) json.at("extras").set("targetNames", std::move(names));
}

}  // namespace

void write_meshes(Writing& out) {
  KnownVertices known;
  for (const Mesh& mesh : out.scene.meshes) {
    Json json = out.begin(mesh);
    for (const Surface& surface : mesh.surfaces) {
      json.at("primitives").push(write_surface(out, surface, known));
    }
    if (!mesh.targets.empty()) describe_targets(out, mesh, json);
    if (mesh.wear) json.at("extras").at("ossa").set("wear", wear_extras(*mesh.wear));
    out.root.at("meshes").push(std::move(json));
  }
}

}  // namespace ossa::gltf

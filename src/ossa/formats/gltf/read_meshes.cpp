#include <numeric>

#include "ossa/formats/gltf/carry.h"
#include "ossa/formats/gltf/draco.h"
#include "ossa/formats/gltf/extras.h"
#include "ossa/formats/gltf/reading.h"
#include "ossa/formats/gltf/wear.h"

namespace ossa::gltf {
namespace {

/// Takes TEXCOORD_0, TEXCOORD_1 and so on, up to the first that is missing.
Json::Array take_sets(Json& attributes, std::string_view name) {
  Json::Array sets;
  while (Json accessor = attributes.take(fmt::format("{}_{}", name, sets.size()))) {
    sets.push_back(std::move(accessor));
  }
  return sets;
}

std::vector<Vec4> read_colors(BufferReader& buffers, const Json& accessor) {
  if (buffers.layout(accessor).width == 4) return buffers.read<Vec4>(accessor);
  std::vector<Vec4> colors;
  for (const Vec3 rgb : buffers.read<Vec3>(accessor)) colors.emplace_back(rgb, 1);
  return colors;
}

/// How far storing can move one weight.
float rounding_of(const Layout& stored) {
  if (stored.component == Component::f32) return 1e-5f;
  return stored.element_size == stored.width ? 1.0f / 255 : 1.0f / 65535;
}

Influences take_influences(BufferReader& buffers, Json& attributes, std::size_t vertices) {
  const Json::Array joint_sets = take_sets(attributes, "JOINTS");
  const Json::Array weight_sets = take_sets(attributes, "WEIGHTS");
  if (joint_sets.size() != weight_sets.size()) {
    fail("has {} sets of joints but {} of weights", joint_sets.size(), weight_sets.size());
  }
  if (joint_sets.empty()) return {};
  std::vector<std::vector<std::uint32_t>> joints;
  std::vector<std::vector<Vec4>> weights;
  float rounding = 0;
  for (std::size_t set = 0; set < joint_sets.size(); ++set) {
    rounding = std::max(rounding, rounding_of(buffers.layout(weight_sets[set])));
    joints.push_back(buffers.integers(joint_sets[set], 4));
    weights.push_back(buffers.read<Vec4>(weight_sets[set]));
    if (joints[set].size() != 4 * vertices || weights[set].size() != vertices) {
      fail("its skin weights do not match its {} vertices", vertices);
    }
  }
  std::vector<std::uint32_t> first(vertices + 1);
  std::vector<Influence> items;
  items.reserve(4 * vertices);
  std::vector<float> stated_sums;
  for (std::size_t v = 0; v < vertices; ++v) {
    float sum = 0;
    for (std::size_t set = 0; set < joints.size(); ++set) {
      for (int k = 0; k < 4; ++k) {
        const float weight = weights[set][v][k];
        if (!std::isfinite(weight)) fail("a skin weight of vertex {} is NaN or infinite", v);
        if (weight <= 0) continue;
        items.push_back({joints[set][4 * v + k], weight});
        sum += weight;
      }
    }
    for (std::size_t i = first[v]; i < items.size(); ++i) items[i].weight /= sum;
    first[v + 1] = items.size();
    if (sum > 0 && std::abs(sum - 1) > rounding * static_cast<float>(first[v + 1] - first[v])) {
      stated_sums.resize(vertices, 1);
      stated_sums[v] = sum;
    }
  }
  return {std::move(first), std::move(items), std::move(stated_sums)};
}

MorphDeltas read_deltas(Reading& in, Json target, std::size_t vertices) {
  std::array<std::vector<Vec3>, 3> dense;
  constexpr Names<3> names{"POSITION", "NORMAL", "TANGENT"};
  for (std::size_t k = 0; k < dense.size(); ++k) {
    const Json accessor = target.take(names[k]);
    if (!accessor) continue;
    dense[k] = in.buffers.read<Vec3>(accessor);
    if (dense[k].size() != vertices) {
      fail("has {} offsets of {} for {} vertices", dense[k].size(), names[k], vertices);
    }
  }
  for (const Json::Member& other : target.members()) {
    const std::string warning = fmt::format("morphs of {} are left out", other.key);
    if (!is_among(warning, in.warnings)) in.warnings.push_back(warning);
  }

  std::vector<VertexIndex> moved;
  std::array<std::vector<Vec3>, 3> kept;
  for (VertexIndex v = 0; v < vertices; ++v) {
    const auto moves = [v](const auto& all) { return !all.empty() && all[v] != Vec3(0); };
    if (std::ranges::none_of(dense, moves)) continue;
    moved.push_back(v);
    for (std::size_t k = 0; k < dense.size(); ++k) {
      if (!dense[k].empty()) kept[k].push_back(dense[k][v]);
    }
  }
  kept[0].resize(moved.size());
  // A byte a vertex stays spent, which bounds the time that empty targets can take.
  for (const std::vector<Vec3>& all : dense) {
    if (!all.empty()) in.buffers.refund((vertices - moved.size()) * (sizeof(Vec3) - 1));
  }
  return {std::move(moved), std::move(kept[0]), std::move(kept[1]), std::move(kept[2])};
}

Surface read_vertices(Reading& in, Json attributes, Json::Array targets) {
  BufferReader& buffers = in.buffers;
  Surface surface;
  surface.positions = buffers.read<Vec3>(attributes.take("POSITION"));
  if (const Json it = attributes.take("NORMAL")) surface.normals = buffers.read<Vec3>(it);
  if (const Json it = attributes.take("TANGENT")) surface.tangents = buffers.read<Vec4>(it);
  for (const Json& set : take_sets(attributes, "TEXCOORD")) {
    surface.uvs.emplace_back(buffers.read<Vec2>(set));
  }
  for (const Json& set : take_sets(attributes, "COLOR")) {
    surface.colors.emplace_back(read_colors(buffers, set));
  }
  surface.influences = take_influences(buffers, attributes, surface.positions.size());
  if (const Json it = attributes.take(dual_share_attribute))
    surface.dual_shares = buffers.floats(it);
  // Without our list of their names, the numbers are someone else's attribute.
  if (in.root["extras"]["ossa"]["patches"] && attributes[patch_attribute]) {
    std::vector<std::uint32_t> patches;
    for (const float it : buffers.floats(attributes.take(patch_attribute))) {
      patches.push_back(it >= 0 && it < 1e9f ? static_cast<std::uint32_t>(it) : UINT32_MAX);
    }
    surface.patches = std::move(patches);
  }
  for (const auto& [name, accessor] : attributes.members()) {
    const auto width = static_cast<int>(buffers.layout(accessor).width);
    surface.custom.push_back({name, width, buffers.floats(accessor)});
  }
  each_object("morph target", targets, [&](Json& target) {
    surface.deltas.push_back(read_deltas(in, std::move(target), surface.positions.size()));
  });
  return surface;
}

/// Strips, loops and fans as plain lists.
std::vector<VertexIndex> unroll(std::vector<VertexIndex> v, Mode mode) {
  if (mode == Mode::points || mode == Mode::lines || mode == Mode::triangles) {
    v.resize(v.size() - v.size() % (mode == Mode::triangles ? 3 : mode == Mode::lines ? 2 : 1));
    return v;
  }
  std::vector<VertexIndex> list;
  if (mode == Mode::line_loop && v.size() > 1) v.push_back(v.front());
  for (std::size_t i = 1; i < v.size(); ++i) {
    if (mode < Mode::triangles) {
      list.insert(list.end(), {v[i - 1], v[i]});
    } else if (i >= 2 && mode == Mode::triangle_fan) {
      list.insert(list.end(), {v[i - 1], v[i], v[0]});
    } else if (i >= 2) {
      list.insert(list.end(), {v[i - 2], v[i - 1 + i % 2], v[i - i % 2]});
    }
  }
  return list;
}

/// `known` holds the vertices read so far, since primitives often share theirs.
Surface read_surface(Reading& in, Json& json, std::map<std::string, Surface>& known) {
  std::vector<VertexIndex> corners = decode_draco(json, in.buffers);
  const std::string key = json["attributes"].dump() + json["targets"].dump();
  Json attributes = json.take("attributes");
  Json::Array targets = json.take_list("targets");
  if (!known.contains(key) || !corners.empty()) {
    known[key] = read_vertices(in, std::move(attributes), std::move(targets));
  }
  Surface surface = known[key];

  if (const Json indices = json.take("indices")) {
    corners = in.buffers.integers(indices, 1);
  } else if (corners.empty()) {
    in.buffers.spend(surface.positions.size() * sizeof(VertexIndex));
    corners.resize(surface.positions.size());
    std::iota(corners.begin(), corners.end(), 0);
  }
  const auto mode = static_cast<Mode>(json.take("mode", static_cast<int>(Mode::triangles)));
  if (mode < Mode::points || mode > Mode::triangle_fan) fail("has no known \"mode\"");
  surface.topology = mode == Mode::points     ? Topology::points
                     : mode < Mode::triangles ? Topology::lines
                                              : Topology::polygons;
  surface.corners = unroll(std::move(corners), mode);
  surface.material = json.take_index("material", in.scene.materials.size());
  surface.carried = carry(std::move(json), in.node_count);
  return surface;
}

void read_mesh(Reading& in, Json& json, std::map<std::string, Surface>& known) {
  Mesh& mesh = in.scene.meshes.emplace_back(Mesh{json.take_text("name")});
  Json names = json.take_from("extras", "targetNames");
  Json::Array primitives = json.take_list("primitives");
  each_object("primitive", primitives, [&](Json& primitive) {
    // Where older VRM exporters put the names.
    if (Json own = primitive.take_from("extras", "targetNames"); !names) names = std::move(own);
    if (!primitive["attributes"]["POSITION"]) {
      warn(in.warnings, "mesh \"{}\": a primitive without positions is left out", mesh.name);
      return;
    }
    mesh.surfaces.push_back(read_surface(in, primitive, known));
    mesh.targets.resize(std::max(mesh.targets.size(), mesh.surfaces.back().deltas.size()));
  });

  mesh.wear = read_wear(json["extras"]["ossa"]["wear"]);
  const std::size_t count = mesh.targets.size();
  in.buffers.spend(mesh.surfaces.size() * count * sizeof(MorphDeltas));
  for (Surface& surface : mesh.surfaces) surface.deltas.resize(count);
  MeshTargets& targets = in.mesh_targets.emplace_back(
      MeshTargets{std::vector<std::string>(count), json.take("weights", std::vector<float>()),
                  take_ossa(json)});
  targets.rest.resize(count);
  for (std::size_t t = 0; t < std::min(count, names.items().size()); ++t) {
    names.items()[t].read(targets.names[t]);
  }
  mesh.carried = carry(std::move(json), in.node_count);
}

}  // namespace

void read_meshes(Reading& in) {
  std::map<std::string, Surface> known;
  Json::Array meshes = in.root.take_list("meshes");
  each_object("mesh", meshes, [&](Json& json) { read_mesh(in, json, known); });
}

}  // namespace ossa::gltf

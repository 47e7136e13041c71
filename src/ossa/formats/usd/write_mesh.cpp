#include "ossa/formats/polygons/polygon_mesh.h"
#include "ossa/formats/stated_skin.h"
#include "ossa/formats/usd/authoring.h"

namespace ossa::usd {
namespace {

/// A mesh's polygon surfaces as one USD mesh.
struct Joined {
  std::vector<Surface> surfaces;
  SharedPoints points;
  bool has_seams = false;  ///< Some point has several vertices, so attributes go on corners.
};

Joined join_surfaces(Authoring& out, const Mesh& mesh) {
  Joined joined;
  std::size_t vertices = 0;
  for (const Surface& surface : mesh.surfaces) {
    out.lose(surface.topology != Topology::polygons, "lines and points");
    out.lose(!surface.tangents.empty(), "tangents");
    out.lose(!surface.custom.empty(), "custom attributes");
    out.lose(surface.colors.size() > 1, "further colour sets");
    if (surface.topology != Topology::polygons) continue;
    joined.surfaces.push_back(surface);
    vertices += surface.positions.size();
  }
  joined.points = shared_points(joined.surfaces);
  joined.has_seams = joined.points.first_copy.size() < vertices;
  return joined;
}

/// Sets a primvar from `value(surface, vertex)`, a point at a time or else indexed by corner.
template <class Get>
void set_primvar(Prim& prim, const Joined& mesh, const std::string& name, const char* type,
                 const Get& value) {
  Property& primvar = prim.properties["primvars:" + name] = {type};
  primvar.interpolation = mesh.has_seams ? "faceVarying" : "vertex";
  if (!mesh.has_seams) {
    for (const auto [s, v] : mesh.points.first_copy)
      append(primvar.value, value(mesh.surfaces[s], v));
    return;
  }
  std::vector<std::size_t> indices;
  std::size_t first = 0;
  for (const Surface& surface : mesh.surfaces) {
    for (VertexIndex v = 0; v < surface.positions.size(); ++v)
      append(primvar.value, value(surface, v));
    for (const VertexIndex corner : surface.corners) indices.push_back(first + corner);
    first += surface.positions.size();
  }
  set(prim, "primvars:" + name + ":indices", "int[]", indices);
}

template <class T>
T set_value(const std::vector<Shared<T>>& sets, std::size_t set, VertexIndex v, T otherwise) {
  return set < sets.size() && !sets[set].empty() ? sets[set][v] : otherwise;
}

void set_attributes(Authoring& out, Prim& prim, const Joined& mesh) {
  std::size_t uv_sets = 0;
  std::size_t with_normals = 0;
  bool coloured = false;
  for (const Surface& surface : mesh.surfaces) {
    uv_sets = std::max(uv_sets, surface.uvs.size());
    with_normals += surface.normals.empty() ? 0 : 1;
    coloured = coloured || !surface.colors.empty();
  }
  out.lose(with_normals > 0 && with_normals < mesh.surfaces.size(),
           "normals that only part of a mesh has");
  if (with_normals == mesh.surfaces.size()) {
    set_primvar(prim, mesh, "normals", "normal3f[]",
                [](const Surface& it, VertexIndex v) { return it.normals[v]; });
  }
  for (std::size_t set = 0; set < uv_sets; ++set) {
    set_primvar(prim, mesh, uv_name(set), "texCoord2f[]", [&](const Surface& it, VertexIndex v) {
      return flip_v(set_value(it.uvs, set, v, Vec2(0)));
    });
  }
  if (!coloured) return;
  const auto color = [](const Surface& it, VertexIndex v) {
    return set_value(it.colors, 0, v, Vec4(1));
  };
  set_primvar(prim, mesh, "displayColor", "color3f[]",
              [&](const Surface& it, VertexIndex v) { return Vec3(color(it, v)); });
  set_primvar(prim, mesh, "displayOpacity", "float[]",
              [&](const Surface& it, VertexIndex v) { return color(it, v).a; });
}

void set_geometry(Prim& prim, const Joined& mesh) {
  std::vector<Vec3> points;
  Bounds bounds;
  for (const auto [s, v] : mesh.points.first_copy) {
    bounds.add(points.emplace_back(mesh.surfaces[s].positions[v]));
  }
  std::vector<std::uint32_t> sizes;
  std::vector<std::uint32_t> corners;
  for (std::size_t s = 0; s < mesh.surfaces.size(); ++s) {
    std::ranges::copy(face_sizes_of(mesh.surfaces[s]), std::back_inserter(sizes));
    for (const VertexIndex v : mesh.surfaces[s].corners)
      corners.push_back(mesh.points.point_of[s][v]);
  }
  set(prim, "points", "point3f[]", points);
  set(prim, "extent", "float3[]", std::array{bounds.min, bounds.max});
  set(prim, "faceVertexCounts", "int[]", sizes);
  set(prim, "faceVertexIndices", "int[]", corners);
  set(prim, "subdivisionScheme", "uniform token", "none");
}

void set_influences(const Authoring& out, Prim& prim, const Joined& mesh, const Skin& skin) {
  std::size_t width = 1;
  for (const auto [s, v] : mesh.points.first_copy) {
    width = std::max(width, mesh.surfaces[s].influences.of(v).size());
  }
  std::vector<int> joints;
  std::vector<float> weights;
  for (const auto [s, v] : mesh.points.first_copy) {
    const std::span<const Influence> own = mesh.surfaces[s].influences.of(v);
    for (std::size_t k = 0; k < width; ++k) {
      joints.push_back(k < own.size() ? out.joint_of[skin.joints[own[k].joint]] : 0);
      weights.push_back(k < own.size() ? own[k].weight : 0);
    }
  }
  const auto primvar = [&](const char* type, Value value) {
    return Property{.type = type,
                    .value = std::move(value),
                    .interpolation = "vertex",
                    .element_size = static_cast<int>(width)};
  };
  prim.properties["primvars:skel:jointIndices"] = primvar("int[]", value_of(joints));
  prim.properties["primvars:skel:jointWeights"] = primvar("float[]", value_of(weights));
}

void state_skinning(Authoring& out, Prim& prim, const Joined& mesh, Skinning rule) {
  if (rule == Skinning::dual) {
    set(prim, "primvars:skel:skinningMethod", "uniform token", "dualQuaternion");
  } else if (rule == Skinning::blend) {
    std::vector<float> shares;
    shares.reserve(mesh.points.first_copy.size());
    for (const auto [s, v] : mesh.points.first_copy)
      shares.push_back(dual_share_at(mesh.surfaces[s], v));
    set(prim, dual_shares_property, "float[]", shares);
    out.lose(true, "blended skinning (but for Ossa; other programs skin linearly)");
  }
}

void bind_material(const Authoring& out, Prim& prim, MaterialIndex material) {
  if (material == none) return;
  prim.schemas.emplace_back("MaterialBindingAPI");
  set(prim, "material:binding", "rel", out.material_paths[material]);
}

void bind_materials(Authoring& out, std::size_t prim, const Joined& mesh) {
  std::map<MaterialIndex, std::vector<int>> faces;
  int face = 0;
  for (const Surface& surface : mesh.surfaces) {
    for (auto left = face_sizes_of(surface).size(); left > 0; --left) {
      faces[surface.material].push_back(face++);
    }
    if (surface.material != none && out.scene.materials[surface.material].double_sided) {
      set(out.stage.prims[prim], "doubleSided", "uniform bool", true);
    }
  }
  if (faces.size() == 1) bind_material(out, out.stage.prims[prim], faces.begin()->first);
  if (faces.size() <= 1) return;
  set(out.stage.prims[prim], "subsetFamily:materialBind:familyType", "uniform token",
      "nonOverlapping");
  const std::string path = out.stage.prims[prim].path;
  faces.erase(none);
  for (const auto& [material, indices] : faces) {
    Prim& subset = out.add_prim(path, out.scene.materials[material].name, "GeomSubset");
    set(subset, "elementType", "uniform token", "face");
    set(subset, "familyName", "uniform token", "materialBind");
    set(subset, "indices", "int[]", indices);
    bind_material(out, subset, material);
  }
}

struct Offset {
  Vec3 position{0};
  Vec3 normal{0};
};
using Offsets = std::map<std::uint32_t, Offset>;

Offsets offsets_of(const Joined& mesh, std::size_t target) {
  Offsets offsets;
  for (std::size_t s = 0; s < mesh.surfaces.size(); ++s) {
    const MorphDeltas& deltas = mesh.surfaces[s].deltas[target];
    for (std::size_t i = 0; i < deltas.vertices.size(); ++i) {
      offsets[mesh.points.point_of[s][deltas.vertices[i]]] = {
          deltas.positions[i], deltas.normals.empty() ? Vec3(0) : deltas.normals[i]};
    }
  }
  return offsets;
}

/// USD needs a shape at weight 1. Where there is none, this is what the two nearest stops give.
Offsets shape_at_one(std::map<float, Offsets> stops) {
  stops.try_emplace(0);
  auto above = stops.upper_bound(1);
  if (above == stops.end()) --above;
  const auto below = std::prev(above);
  const float t = (1 - below->first) / (above->first - below->first);
  Offsets shape;
  for (const auto& [stop, share] : {std::pair(below, 1 - t), std::pair(above, t)}) {
    for (const auto& [point, offset] : stop->second) {
      shape[point].position += share * offset.position;
      shape[point].normal += share * offset.normal;
    }
  }
  return shape;
}

/// `stops` holds the shape at each weight. They all share one list of points.
void describe_shape(Authoring& out, Prim& prim, std::map<float, Offsets> stops, bool has_seams) {
  if (!stops.contains(1)) stops.emplace(1, shape_at_one(stops));
  std::set<std::uint32_t> moved;
  for (const auto& [weight, offsets] : stops) {
    for (const auto& [point, offset] : offsets) moved.insert(point);
  }
  if (moved.empty()) moved.insert(0);  // An empty list would mean every point.
  set(prim, "pointIndices", "uniform int[]", moved);
  int number = 0;
  for (auto& [weight, offsets] : stops) {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    for (const std::uint32_t point : moved) {
      positions.push_back(offsets[point].position);
      normals.push_back(offsets[point].normal);
    }
    const std::string name = weight == 1 ? "offsets" : fmt::format("inbetweens:shape{}", ++number);
    set(prim, name, weight == 1 ? "uniform vector3f[]" : "uniform point3f[]", positions);
    if (weight != 1) prim.properties[name].weight = weight;
    if (std::ranges::count(normals, Vec3(0)) == std::ssize(normals)) continue;
    out.lose(has_seams, "morphs' normals");
    if (has_seams) continue;
    set(prim, weight == 1 ? "normalOffsets" : name + ":normalOffsets", "uniform vector3f[]",
        normals);
  }
}

void add_blend_shapes(Authoring& out, std::size_t prim, const Joined& joined, const Mesh& mesh) {
  std::map<MorphIndex, std::map<float, Offsets>> shapes;
  for (std::size_t t = 0; t < mesh.targets.size(); ++t) {
    shapes[mesh.targets[t].morph][mesh.targets[t].full_at] = offsets_of(joined, t);
  }
  const std::string path = out.stage.prims[prim].path;
  std::vector<std::string> tokens;
  std::vector<std::string> paths;
  for (auto& [morph, stops] : shapes) {
    const std::string& name = out.scene.morphs[morph].name;
    Prim& shape = out.add_prim(path, name, "BlendShape");
    if (name != out.morph_tokens[morph]) shape.custom_data["ossa:name"] = name;
    if (out.notes.morphs.contains(morph)) shape.custom_data[note_key] = out.notes.morphs[morph];
    describe_shape(out, shape, std::move(stops), joined.has_seams);
    tokens.push_back(out.morph_tokens[morph]);
    paths.push_back(shape.path);
  }
  set(out.stage.prims[prim], "skel:blendShapes", "uniform token[]", tokens);
  set(out.stage.prims[prim], "skel:blendShapeTargets", "rel", paths);
}

}  // namespace

std::string uv_name(std::size_t set) { return set == 0 ? "st" : fmt::format("st{}", set); }

void describe_mesh(Authoring& out, NodeIndex node, std::size_t prim) {
  const Mesh& mesh = out.scene.meshes[out.scene.nodes[node].mesh];
  const SkinIndex skin = out.scene.nodes[node].skin;
  const Joined joined = join_surfaces(out, mesh);
  if (joined.points.first_copy.empty()) {
    out.stage.prims[prim].type = "Xform";
    return;
  }
  set_geometry(out.stage.prims[prim], joined);
  set_attributes(out, out.stage.prims[prim], joined);
  bind_materials(out, prim, joined);
  if (skin != none) {
    set_influences(out, out.stage.prims[prim], joined, out.scene.skins[skin]);
    state_skinning(out, out.stage.prims[prim], joined, skinning_of(out.scene, mesh));
  }
  if (!mesh.targets.empty()) add_blend_shapes(out, prim, joined, mesh);
  if (skin != none || !mesh.targets.empty()) bind_to_skeleton(out, node, prim);
}

}  // namespace ossa::usd

#include <numeric>

#include "ossa/formats/polygons/polygon_mesh.h"
#include "ossa/formats/usd/reading.h"
#include "ossa/model/validate.h"

namespace ossa::usd {
namespace {

/// Where a corner that is kept was in the file.
struct Corner {
  std::uint32_t index;
  std::uint32_t face;
  std::uint32_t point;
};

struct Faces {
  std::size_t point_count = 0;
  std::size_t face_count = 0;
  std::size_t corner_count = 0;
  std::vector<Corner> corners;
};

/// The material of each face of the file.
std::vector<MaterialIndex> face_materials(Reading& in, const Prim& prim, std::size_t face_count) {
  std::vector<const Prim*> owners(face_count, &prim);
  for (const Prim* subset : in.children[prim.path]) {
    const std::string kind = text_of(*subset, "elementType");
    if (subset->type != "GeomSubset" || (!kind.empty() && kind != "face")) continue;
    if (text_of(*subset, "material:binding") == text_of(prim, "material:binding")) continue;
    for (const std::uint32_t face : get_indices(*subset, "indices", face_count))
      owners[face] = subset;
  }
  std::map<const Prim*, MaterialIndex> known;
  std::vector<MaterialIndex> materials;
  for (const Prim* owner : owners) {
    const auto [entry, is_new] = known.try_emplace(owner);
    if (is_new) entry->second = read_material(in, text_of(*owner, "material:binding"));
    if (is_new && entry->second != none && get(prim, "doubleSided", 0.0f) != 0) {
      in.scene.materials[entry->second].double_sided = true;
    }
    materials.push_back(entry->second);
  }
  return materials;
}

/// Leaves out holes and faces without area, and winds the rest anticlockwise.
Faces read_faces(Reading& in, const Prim& prim, PolygonMesh& mesh) {
  const std::vector<std::uint32_t> points =
      get_indices(prim, "faceVertexIndices", mesh.points.size());
  std::vector<std::uint32_t> sizes = get_indices(prim, "faceVertexCounts", max_vertices);
  if (std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) != points.size()) {
    fail("faceVertexCounts does not add up to its {} faceVertexIndices", points.size());
  }
  std::vector<bool> is_hole(sizes.size());
  for (const std::uint32_t face : get_indices(prim, "holeIndices", sizes.size()))
    is_hole[face] = true;
  const std::vector<MaterialIndex> materials = face_materials(in, prim, sizes.size());
  const bool clockwise = text_of(prim, "orientation") == "leftHanded";

  Faces faces{mesh.points.size(), sizes.size(), points.size()};
  for (std::uint32_t f = 0, first = 0; f < sizes.size(); first += sizes[f++]) {
    if (sizes[f] < 3 || is_hole[f]) continue;
    mesh.face_sizes.push_back(sizes[f]);
    mesh.face_materials.push_back(materials[f]);
    for (std::uint32_t k = 0; k < sizes[f]; ++k) {
      const std::uint32_t index = first + (clockwise ? sizes[f] - 1 - k : k);
      faces.corners.push_back({index, f, points[index]});
      mesh.corners.push_back(points[index]);
    }
  }
  return faces;
}

/// One value a corner; none if the primvar is absent or does not fit the mesh.
template <class T>
std::vector<T> read_primvar(Reading& in, const Prim& prim, const std::string& name,
                            const Faces& faces) {
  const Prim* owner = name.starts_with("primvars:") ? in.holder(prim, name) : &prim;
  const std::vector<T> values = owner == nullptr ? std::vector<T>() : get_all<T>(*owner, name);
  if (values.empty()) return {};
  const std::vector<std::uint32_t> indices = get_indices(*owner, name + ":indices", values.size());
  std::string kind = find_property(*owner, name)->interpolation;
  if (kind.empty()) kind = name == "normals" ? "vertex" : "constant";
  const auto [key, needed] = kind == "faceVarying" ? std::pair(&Corner::index, faces.corner_count)
                             : kind == "uniform"   ? std::pair(&Corner::face, faces.face_count)
                                                   : std::pair(&Corner::point, faces.point_count);
  const bool constant = kind == "constant";
  if (!constant && owner != &prim) return {};  // Only a constant one is inherited.
  if (!constant && (indices.empty() ? values.size() : indices.size()) != needed) {
    warn(in.warnings, "{}: {} is not read, since it does not have {} values", prim.path, name,
         needed);
    return {};
  }
  std::vector<T> by_corner;
  by_corner.reserve(faces.corners.size());
  for (const Corner& corner : faces.corners) {
    const std::uint32_t slot = constant ? 0 : corner.*key;
    by_corner.push_back(values[indices.empty() ? slot : indices[slot]]);
  }
  return by_corner;
}

void read_normals(Reading& in, const Prim& prim, const Faces& faces, PolygonMesh& mesh) {
  mesh.normals = read_primvar<Vec3>(in, prim, "primvars:normals", faces);
  if (mesh.normals.empty()) mesh.normals = read_primvar<Vec3>(in, prim, "normals", faces);
  for (Vec3& normal : mesh.normals) normal = unit(in.space.direction(normal), axis_y);
  // A subdivision surface, which is USD's default, is read as its cage with smooth shading.
  const std::string scheme = text_of(prim, "subdivisionScheme");
  if (mesh.normals.empty() && scheme != "none" && scheme != "bilinear") {
    mesh.normals = smooth_normals(mesh, std::vector(mesh.face_sizes.size(), 1));
  }
}

/// Sets that materials name keep the numbers that they have there; the others follow, `st` first.
void read_uvs(Reading& in, const Prim& prim, const Faces& faces, PolygonMesh& mesh) {
  std::vector<std::string> names;
  for (const auto& [name, property] : prim.properties) {
    if (!name.starts_with("primvars:") || name.starts_with("primvars:skel:")) continue;
    if (property.type.starts_with("texCoord2") || property.type == "float2[]") {
      names.insert(name == "primvars:st" ? names.begin() : names.end(), name);
    } else if (!name.ends_with(":indices") && !name.starts_with("primvars:display") &&
               name != "primvars:normals") {
      in.lost.insert(name);
    }
  }
  for (const MaterialIndex material :
       std::set(mesh.face_materials.begin(), mesh.face_materials.end())) {
    if (material == none) continue;
    for (const auto& [set, name] : in.uv_choices[material]) {
      const auto found = std::ranges::find(names, "primvars:" + name);
      if (found != names.end() && set < std::ssize(names)) std::swap(*found, names[set]);
    }
  }
  for (const std::string& name : names) {
    std::vector<Vec2> uvs = read_primvar<Vec2>(in, prim, name, faces);
    std::ranges::transform(uvs, uvs.begin(), flip_v);
    if (!uvs.empty()) mesh.uvs.push_back(std::move(uvs));
  }
}

void read_colors(Reading& in, const Prim& prim, const Faces& faces, PolygonMesh& mesh) {
  // Beside a material, one colour is only a stand-in for viewers that draw no materials.
  const std::string name = "primvars:displayColor";
  if (mesh.face_materials.front() != none && get_all<Vec3>(prim, name).size() <= 1) return;
  const auto colors = read_primvar<Vec3>(in, prim, name, faces);
  const auto alphas = read_primvar<float>(in, prim, "primvars:displayOpacity", faces);
  if (colors.empty()) return;
  std::vector<Vec4>& set = mesh.colors.emplace_back();
  for (std::size_t c = 0; c < colors.size(); ++c) {
    set.emplace_back(colors[c], alphas.empty() ? 1 : alphas[c]);
  }
}

}  // namespace

void read_mesh(Reading& in, const Prim& prim, NodeIndex node) {
  std::vector<Vec3> points = get_all<Vec3>(prim, "points");
  for (Vec3& point : points) point = in.space.position(point);
  PolygonMesh mesh{std::move(points)};
  const Faces faces = read_faces(in, prim, mesh);
  if (mesh.corners.empty()) return;
  if (const auto& samples = find_property(prim, "points")->samples;
      samples.size() > 1 && samples[0].value != samples[1].value) {
    in.lost.emplace("animated points");
  }
  read_normals(in, prim, faces, mesh);
  read_uvs(in, prim, faces, mesh);
  read_colors(in, prim, faces, mesh);
  in.scene.nodes[node].mesh = static_cast<MeshIndex>(in.scene.meshes.size());
  in.scene.meshes.push_back({in.scene.nodes[node].name, split_into_surfaces(mesh)});
  read_deformers(in, prim, faces.point_count, node);
}

}  // namespace ossa::usd

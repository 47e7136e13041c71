#include "ossa/formats/mhclo/mhclo.h"

#include <glm/gtc/color_space.hpp>

#include "ossa/base/parse.h"
#include "ossa/base/text.h"
#include "ossa/formats/io.h"
#include "ossa/formats/polygons/textures.h"
#include "ossa/formats/polygons/words.h"

namespace ossa {
namespace {

constexpr float decimetre = 0.1f;

struct NamedFiles {
  std::string mesh;
  std::string material;
};

std::uint32_t read_point(Words& words) { return parse_integer(words.word(), 0, 1 << 24); }

/// One number for a vertex that sits on a point, or else nine.
BoundVertex read_vertex(Words& words) {
  const std::uint32_t first = read_point(words);
  if (words.at_end()) return {{first, first, first}};
  return {{first, read_point(words), read_point(words)}, words.vector(), words.vector()};
}

void read_statement(Words& words, BoundClothes& clothes, NamedFiles& files, bool& in_vertices) {
  const char first = words.peek().front();
  if (first == '-' || (first >= '0' && first <= '9')) {
    if (in_vertices) clothes.vertices.push_back(read_vertex(words));
    return;
  }
  const std::string key = lower_case(words.word());
  // Other statements may stand between `verts` and its rows.
  if (key == "verts" || key == "delete_verts" || key == "weights") in_vertices = key == "verts";
  if (key == "obj_file") files.mesh = words.rest();
  if (key == "material") files.material = words.rest();
  if (key == "basemesh" && words.peek() != "hm08") {
    fail("is bound to the base mesh {}; only hm08 is known", quote(words.peek()));
  }
  if (key == "x_scale" || key == "y_scale" || key == "z_scale") {
    const OffsetScale scale{{read_point(words), read_point(words)},
                            static_cast<float>(words.number())};
    if (!(scale.modelled > 0)) fail("{} needs a length above zero", key);
    clothes.scales[key.front() - 'x'] = scale;
  }
}

Material read_material(const OutputFile& file, TextureFiles textures) {
  Material material{.name = to_string(file.path.stem()), .metallic = 0, .roughness = 0.8f};
  textures.folder = file.path.parent_path();
  const std::string text = decode_text(file.bytes);
  Words words(text);
  words.with_line_number([&] {
    while (words.next_line()) {
      const std::string key = lower_case(words.word());
      const bool is_on = lower_case(words.peek()) == "true";
      if (key == "diffusecolor") {
        material.base_color = Vec4(convertSRGBToLinear(clamp(words.vector(), 0.0f, 1.0f)), 1);
      }
      if (key == "diffusetexture")
        material.base_color_map = {textures.add(words.rest(), Wrap::repeat)};
      if (key == "normalmaptexture")
        material.normal_map = {textures.add(words.rest(), Wrap::repeat)};
      if (key == "transparent" && is_on) material.alpha_mode = AlphaMode::mask;
      if (key == "backfacecull") material.double_sided = !is_on;
    }
  });
  if (material.base_color_map.texture != none) material.base_color = Vec4(1);
  return material;
}

Scene read_mesh(const Path& path, const NamedFiles& files, ReadOptions options,
                Warnings& warnings) {
  options = {.metres_per_unit = decimetre, .allowed_folders = options.allowed_folders};
  const Path folder = path.parent_path();
  Scene read;
  Warnings unheard;
  std::optional<OutputFile> obj;
  for (const std::string& name : {files.mesh, to_string(path.stem()) + ".obj"}) {
    if (!obj && !name.empty()) obj = read_neighbour(name, path, folder, options, read, unheard);
  }
  if (!obj) fail("its mesh {} is missing; put it beside this file", quote(files.mesh));
  // The material that counts is the binding's, so the OBJ's own are not missed.
  Scene scene = with_context(to_string(obj->path),
                             [&] { return decode_scene(obj->bytes, obj->path, options, unheard); });
  scene.origin.files.insert(scene.origin.files.begin(), {path, obj->path});
  if (files.material.empty()) return scene;
  const auto file = read_neighbour(files.material, path, folder, options, scene, warnings);
  if (!file) return scene;
  scene.materials = {with_context(to_string(file->path), [&] {
    return read_material(*file, {scene, path, options, warnings});
  })};
  for (Mesh& mesh : scene.meshes) {
    for (Surface& surface : mesh.surfaces) surface.material = 0;
  }
  return scene;
}

void require_bound(const BoundClothes& clothes) {
  for (const Mesh& mesh : clothes.mesh.meshes) {
    for (const Surface& surface : mesh.surfaces) {
      if (surface.source_vertices.size() == surface.positions.size() &&
          std::ranges::all_of(surface.source_vertices,
                              [&](std::uint32_t v) { return v < clothes.vertices.size(); })) {
        continue;
      }
      fail("binds {} vertices, and its mesh has more; give the OBJ that was made with it",
           clothes.vertices.size());
    }
  }
}

}  // namespace

BoundClothes read_mhclo(const Path& path, const ReadOptions& options, Warnings& warnings) {
  BoundClothes clothes;
  NamedFiles files;
  const std::string text = decode_text(read_file(path));
  Words words(text);
  bool in_vertices = false;
  words.with_line_number([&] {
    while (words.next_line()) {
      if (!words.at_end()) read_statement(words, clothes, files, in_vertices);
    }
  });
  if (clothes.vertices.empty())
    fail("binds no vertices; a MakeHuman binding has rows under `verts`");
  clothes.mesh = read_mesh(path, files, options, warnings);
  require_bound(clothes);
  return clothes;
}

std::vector<Vec3> bound_points(const BoundClothes& clothes, std::span<const Vec3> base) {
  const auto at = [&](std::uint32_t point) {
    if (point >= base.size())
      fail("is bound to point {}, and the base mesh has {}", point, base.size());
    return base[point];
  };
  Vec3 scale(decimetre);
  for (int axis = 0; axis < 3; ++axis) {
    if (const std::optional<OffsetScale>& it = clothes.scales[axis]) {
      scale[axis] = std::abs(at(it->points[0])[axis] - at(it->points[1])[axis]) / it->modelled;
    }
  }
  std::vector<Vec3> positions;
  positions.reserve(clothes.vertices.size());
  for (const auto& [points, weights, offset] : clothes.vertices) {
    // From the first point, so that weights whose rounded sum is not 1 do no harm far from the
    // origin.
    const Vec3 first = at(points[0]);
    positions.push_back(first + weights.y * (at(points[1]) - first) +
                        weights.z * (at(points[2]) - first) + scale * offset);
    if (!is_finite(positions.back()))
      fail("vertex {} is bound by numbers out of range", positions.size());
  }
  return positions;
}

Scene bound_mesh(const BoundClothes& clothes, std::span<const Vec3> base) {
  const std::vector<Vec3> points = bound_points(clothes, base);
  Scene scene = clothes.mesh;
  for (Mesh& mesh : scene.meshes) {
    for (Surface& surface : mesh.surfaces) {
      std::vector<Vec3> positions;
      for (const std::uint32_t v : surface.source_vertices) positions.push_back(points[v]);
      surface.positions = std::move(positions);
      surface.normals = {};
    }
  }
  return scene;
}

}  // namespace ossa

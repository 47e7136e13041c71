#include <numeric>

#include "ossa/base/text.h"
#include "ossa/base/version.h"
#include "ossa/formats/gltf/conform.h"
#include "ossa/formats/gltf/container.h"
#include "ossa/formats/gltf/extras.h"
#include "ossa/formats/gltf/gltf.h"
#include "ossa/formats/gltf/in_betweens.h"
#include "ossa/formats/gltf/uri.h"
#include "ossa/formats/gltf/writing.h"

namespace ossa::gltf {
namespace {

/// Nodes from a glTF go in its order, and new ones after them.
std::vector<int> number_nodes(const Scene& scene) {
  std::vector<NodeIndex> order(scene.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](NodeIndex n) {
    return std::pair(scene.nodes[n].file_order == none, scene.nodes[n].file_order);
  });
  std::vector<int> numbers(order.size());
  for (int i = 0; i < std::ssize(order); ++i) numbers[order[i]] = i;
  return numbers;
}

std::vector<int> list_morphs(const Scene& scene) {
  std::vector<bool> shown(scene.morphs.size());
  std::vector<bool> has_in_between(scene.morphs.size());
  for (const Node& node : scene.nodes) {
    if (node.mesh == none) continue;
    for (const MorphTarget& target : scene.meshes[node.mesh].targets) {
      shown[target.morph] = true;
      if (target.full_at != 1) has_in_between[target.morph] = true;
    }
  }
  std::vector<int> places;
  int listed = 0;
  for (std::size_t m = 0; m < scene.morphs.size(); ++m) {
    const Morph& morph = scene.morphs[m];
    const bool plain = shown[m] && !has_in_between[m] && morph.kind == MorphKind::expression &&
                       morph.joint_offsets.empty() && !morph.driver;
    places.push_back(plain ? none : listed++);
  }
  return places;
}

void write_root_extras(Writing& out) {
  Json ossa = scene_extras(out.scene, out.numbers);
  for (std::size_t m = 0; m < out.scene.morphs.size(); ++m) {
    if (out.listed_morphs[m] == none) continue;
    ossa.at("morphs").push(morph_extras(out.scene.morphs[m], out.numbers));
  }
  put_ossa(out.root, std::move(ossa));
}

/// Lists the extensions that the finished JSON uses, whatever the source file listed.
void declare_extensions(Writing& out) {
  const Json::Array wanted = out.root.take_list("extensionsRequired");
  std::vector<std::string> unknown;
  for (const std::string& name : extensions_in(out.root)) {
    out.root.at("extensionsUsed").push(name);
    if (std::ranges::any_of(wanted,
                            [&](const Json& it) { return it.dump() == Json(name).dump(); })) {
      out.root.at("extensionsRequired").push(name);
    }
    if (!is_known_extension(name)) unknown.push_back(name);
  }
  bool renumbered = false;
  for (std::size_t n = 0; n < out.numbers.size(); ++n) {
    const int before = out.scene.nodes[n].file_order;
    renumbered = renumbered || (before != none && before != out.numbers[n]);
  }
  if (renumbered && !unknown.empty()) {
    warn(out.warnings, "nodes were renumbered, so any node index inside {} may now be wrong",
         join(unknown));
  }
}

/// The main file, then any side files, which a GLB has none of.
std::vector<OutputFile> encode(Scene scene, const Path& path, bool as_glb, bool compress,
                               Warnings& warnings) {
  conform_meshes(scene, warnings);
  conform_skins(scene);
  conform_images(scene, warnings);
  conform_clips(scene, warnings);
  for (Mesh& mesh : scene.meshes) in_betweens_to_corrections(mesh);
  Writing out{scene, warnings, number_nodes(scene), list_morphs(scene),
              BufferWriter(scene.carried.data)};
  out.root = out.begin(scene);
  out.root.at("asset").set("version", "2.0");
  out.root.at("asset").set("generator", fmt::format("Ossa {}", version()));

  std::vector<OutputFile> files{{path}};
  const auto add_side_file = [&](const std::string& ending, std::string bytes) {
    const std::string name = to_string(path.stem()) + ending;
    files.push_back({path.parent_path() / to_path(name), std::move(bytes)});
    return percent_encode(name);
  };
  write_nodes(out);
  write_meshes(out);
  write_clips(out);
  write_materials(out, [&](Json& json, const Image& image, const ImageType& type) {
    if (as_glb) return json.set("bufferView", out.buffers.add_whole(image.bytes));
    json.set("uri", add_side_file(fmt::format("_{}{}", files.size() - 1, type.file_extension),
                                  {image.bytes.begin(), image.bytes.end()}));
  });
  write_root_extras(out);
  std::string buffer = out.buffers.finish(out.root, compress);
  declare_extensions(out);

  if (as_glb) {
    files[0].bytes = pack_glb(out.root.dump(), buffer);
    return files;
  }
  if (!buffer.empty()) {
    out.root.at("buffers").items()[0].set("uri", add_side_file(".bin", std::move(buffer)));
  }
  files[0].bytes = out.root.dump() + '\n';
  return files;
}

}  // namespace
}  // namespace ossa::gltf

namespace ossa {

std::vector<OutputFile> write_glb(const Scene& scene, const Path& path, const WriteOptions& options,
                                  Warnings& warnings) {
  return gltf::encode(scene, path, /*as_glb=*/true, options.compress, warnings);
}

std::vector<OutputFile> write_gltf(const Scene& scene, const Path& path,
                                   const WriteOptions& options, Warnings& warnings) {
  return gltf::encode(scene, path, /*as_glb=*/false, options.compress, warnings);
}

}  // namespace ossa

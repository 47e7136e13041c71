#include <deque>

#include "ossa/base/text.h"
#include "ossa/formats/gltf/carry.h"
#include "ossa/formats/gltf/container.h"
#include "ossa/formats/gltf/extras.h"
#include "ossa/formats/gltf/gltf.h"
#include "ossa/formats/gltf/meshopt.h"
#include "ossa/formats/gltf/reading.h"
#include "ossa/formats/gltf/uri.h"
#include "ossa/formats/gltf/vrm/read_vrm.h"
#include "ossa/model/edit.h"

namespace ossa::gltf {
namespace {

Json parse_root(std::string_view text) {
  // Some exporters pad the JSON chunk with zeros, and some leave names in a Windows code page.
  const std::string utf8 = decode_text(text);
  if (!trim(utf8).starts_with('{')) fail("is neither GLB nor glTF text; check what made it");
  Json root = Json::parse(std::string_view(utf8).substr(0, utf8.find_last_not_of('\0') + 1));
  if (!root["asset"].is_object()) fail("is not glTF: its JSON has no \"asset\"");
  Json& asset = root.at("asset");
  const Json version = asset.take("version");
  if (std::string number; !version.read(number) || !number.starts_with('2')) {
    fail("is glTF version {}; export it again as glTF 2.0", version.dump());
  }
  if (const std::string least = asset.take_text("minVersion", "2.0"); least > "2.0") {
    fail("needs a reader of glTF {}; export it again as glTF 2.0", least);
  }
  return root;
}

void require_known_extensions(const Json& root) {
  for (const Json& required : root.list("extensionsRequired")) {
    if (std::string name; !required.read(name) || !is_known_extension(name)) {
      fail("needs the extension {}, which is not supported; export it again without",
           required.dump());
    }
  }
}

/// Our own data from a later release may mean something else, and is not guessed at.
void drop_newer_extras(Json& root, Warnings& warnings) {
  const int version = root["extras"]["ossa"].get("version", extras_version);
  if (version <= extras_version) return;
  warn(warnings, "its Ossa extras have version {} and are left out; a newer Ossa reads them",
       version);
  take_ossa(root);
  for (const char* holders : {"/nodes/*", "/meshes/*", "/skins/*", "/animations/*"}) {
    root.each_match(holders, [](const std::string&, Json& holder) { take_ossa(holder); });
  }
}

/// The bytes of every buffer. Those that are not in the file itself are kept in `loaded`.
std::vector<std::string_view> load_buffers(Json& root, const Container& container, const Path& path,
                                           const ReadOptions& options, Origin& origin,
                                           std::deque<std::string>& loaded) {
  std::vector<std::string_view> buffers;
  std::map<Path, std::string_view> files;
  Json::Array list = root.take_list("buffers");
  each_object("buffer", list, [&](const Json& buffer) {
    const auto is_stand_in = [&](std::string_view extension) {
      return buffer["extensions"][extension].get("fallback", false);
    };
    std::string_view& bytes = buffers.emplace_back();
    const std::string uri = buffer.text("uri");
    if (std::ranges::any_of(meshopt_extensions, is_stand_in)) return;
    if (uri.empty()) {
      if (buffers.size() > 1) return;
      bytes = container.binary;
    } else if (is_data_uri(uri)) {
      bytes = loaded.emplace_back(decode_data_uri(uri));
    } else {
      const Path file = resolve_uri(uri, path, options).lexically_normal();
      if (!files.contains(file)) {
        files[file] = loaded.emplace_back(with_context(uri, [&] { return read_file(file); }));
        origin.files.push_back(file);
      }
      bytes = files[file];
    }
    if (const auto length = buffer.get("byteLength", std::size_t{0}); bytes.size() < length) {
      fail("{} is cut off: it has {} of {} bytes",
           uri.empty() || is_data_uri(uri) ? "its data" : uri, bytes.size(), length);
    }
  });
  return buffers;
}

/// The accessors of EXT_mesh_gpu_instancing, which a mesh or a clip may be using too.
std::set<int> instancing_accessors(Json& root) {
  std::set<int> accessors;
  root.each_match("/nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
                  [&](const std::string&, const Json& value) {
                    if (int index = 0; value.read(index)) accessors.insert(index);
                  });
  return accessors;
}

/// Checks the scenes, and notes which roots are in none, since any other root is written into one.
void note_offstage_roots(Json& root, const Scene& scene) {
  if (root.list("scenes").empty()) {
    root.take("scene");
    return;
  }
  root.index("scene", root.list("scenes").size());
  std::vector<bool> staged(scene.nodes.size());
  each_object("scene", root.at("scenes").items(), [&](const Json& stage) {
    for (const Json& node : stage.list("nodes"))
      staged[node.as_index("node", staged.size())] = true;
  });
  Json offstage;
  for (NodeIndex n = 0; n < std::ssize(staged); ++n) {
    if (!staged[n] && scene.nodes[n].parent == none) offstage.push(n);
  }
  root.set_if_any("offstage", std::move(offstage));
}

}  // namespace
}  // namespace ossa::gltf

namespace ossa {

Scene read_gltf(std::string_view bytes, const Path& path, const ReadOptions& options,
                Warnings& warnings) {
  using namespace gltf;
  const Container container = unpack(bytes);
  Json root = parse_root(container.json);
  require_known_extensions(root);
  drop_newer_extras(root, warnings);
  root.take("extensionsUsed");
  root.take("offstage");
  const bool has_unknown = !std::ranges::all_of(extensions_in(root), is_known_extension);
  const std::set<int> instancing = instancing_accessors(root);

  Scene scene;
  scene.origin.format = container.is_glb ? "GLB" : "glTF";
  if (std::string generator; root.take_from("asset", "generator").read(generator)) {
    scene.origin.facts.emplace_back("generator", generator);
  }
  std::deque<std::string> loaded;
  auto buffer_bytes = load_buffers(root, container, path, options, scene.origin, loaded);
  std::size_t input_size = bytes.size();
  for (const std::string& side_file : loaded) input_size += side_file.size();
  BufferReader buffers(root, std::move(buffer_bytes), input_size);

  Reading in{path, options, warnings, root, buffers, scene, root.list("nodes").size()};
  read_materials(in);
  read_meshes(in);
  read_nodes(in);
  read_clips(in);
  read_morphs(in);
  read_scene_extras(take_ossa(root), scene);

  note_offstage_roots(root, scene);
  scene.carried = carry(std::move(root), in.node_count);
  if (has_unknown || !instancing.empty()) scene.carried.data = buffers.leftovers(instancing);
  sort_parents_first(scene);
  read_vrm(scene, warnings);
  return scene;
}

}  // namespace ossa

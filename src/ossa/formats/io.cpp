#include "ossa/formats/io.h"

#include "ossa/base/text.h"
#include "ossa/formats/bvh/bvh.h"
#include "ossa/formats/content.h"
#include "ossa/formats/fbx/fbx.h"
#include "ossa/formats/gltf/gltf.h"
#include "ossa/formats/gltf/vrm/vrm.h"
#include "ossa/formats/obj/obj.h"
#include "ossa/formats/ply/ply.h"
#include "ossa/formats/salvage.h"
#include "ossa/formats/stl/stl.h"
#include "ossa/formats/usd/usd.h"
#include "ossa/model/validate.h"

namespace ossa {
namespace {

struct Format {
  std::string_view extension;
  Reader* read;
  Writer* write;
};

// clang-format off
const std::vector<Format> formats{
    {".bvh", read_bvh, write_bvh},
    {".fbx", read_fbx, write_fbx},
    {".glb", read_gltf, write_glb},
    {".gltf", read_gltf, write_gltf},
    {".obj", read_obj, write_obj},
    {".ply", read_ply, write_ply},
    {".stl", read_stl, write_stl},
    {".usd", read_usd, write_usd},
    {".usda", read_usd, write_usd},
    {".usdc", read_usd, write_usd},
    {".usdz", read_usd, write_usd},
    {".vrm", read_gltf, write_vrm},
    {".vrma", read_gltf, write_vrma},
};
// clang-format on

/// The reader or writer for a path's extension, or null.
template <class Function>
Function* find_for(const Path& path, Function* Format::* function) {
  const auto format = std::ranges::find(formats, extension_of(path), &Format::extension);
  return format == formats.end() ? nullptr : *format.*function;
}

template <class Function>
Function& require_for(const Path& path, Function* Format::* function, std::string_view verb) {
  if (Function* found = find_for(path, function)) return *found;
  std::vector<std::string> known;
  for (const Format& format : formats) {
    if (format.*function != nullptr) known.emplace_back(format.extension);
  }
  fail("cannot {} files ending in \"{}\"; the formats are {}", verb, extension_of(path),
       join(known));
}

Scene decode(std::string_view bytes, const Path& path, const ReadOptions& options,
             Warnings& warnings, const std::function<void(Scene&)>& repair) {
  require_content_fits(bytes, extension_of(path));
  Reader& read = require_for(path, &Format::read, "read");
  if (bytes.empty()) fail("the file is empty");
  Scene scene = read(bytes, path, options, warnings);
  if (repair) repair(scene);
  validate(scene);
  // Other programs keep the name, but not the note that says so.
  for (Node& node : scene.nodes)
    node.is_socket |= node.mesh == none && node.name.starts_with("socket.");
  return scene;
}

}  // namespace

bool is_scene_file(const Path& path) { return find_for(path, &Format::read) != nullptr; }

Scene decode_scene(std::string_view bytes, const Path& path, const ReadOptions& options,
                   Warnings& warnings) {
  return decode(bytes, path, options, warnings, {});
}

Scene read_scene(const Path& path, const ReadOptions& options, Warnings& warnings) {
  return salvage_scene(path, options, warnings, {});
}

Scene salvage_scene(const Path& path, const ReadOptions& options, Warnings& warnings,
                    const std::function<void(Scene&)>& repair) {
  return with_context(to_string(path), [&] {
    Warnings noted;
    Scene scene = decode(read_file(path), path, options, noted, repair);
    scene.origin.files.insert(scene.origin.files.begin(), path);
    add_warnings(warnings, to_string(path), noted);
    return scene;
  });
}

void require_writable(const Path& path) {
  with_context(to_string(path), [&] { require_for(path, &Format::write, "write"); });
}

std::vector<OutputFile> encode_scene(const Scene& scene, const Path& path,
                                     const WriteOptions& options, Warnings& warnings) {
  return with_context(to_string(path), [&] {
    validate(scene);
    Warnings noted;
    auto files = require_for(path, &Format::write, "write")(scene, path, options, noted);
    add_warnings(warnings, to_string(path), noted);
    return files;
  });
}

}  // namespace ossa

#include "ossa/pipeline/delivery/engine.h"

#include "ossa/base/text.h"
#include "ossa/pipeline/delivery/morphs.h"
#include "ossa/pipeline/delivery/skins.h"

namespace ossa {
namespace {

constexpr std::string_view unreal_reserved = "\"' ,/\\.:|&!~@#(){}[]=;^%$`*?<>";

constexpr std::array engines{
    Engine{.name = "godot",
           .extensions = ".glb .gltf .fbx .obj ",
           .max_influences = 8,
           .one_root = true,
           .names = {.not_in_nodes = ".:@/\"%",
                     .not_in_morphs = ":/",
                     .not_in_clips = "/:,[",
                     .reads_hints = true}},
    Engine{.name = "unity",
           .extensions = ".fbx .glb .gltf .obj .vrm ",
           .one_root = true,
           .clip_separator = '@',
           .names = {.not_in_nodes = "/", .not_in_clips = "./\\:*?\"<>|"}},
    Engine{.name = "unreal",
           .extensions = ".fbx .glb .gltf .usd .usda .usdc .usdz .obj ",
           .max_influences = 8,
           .one_root = true,
           .names = {.not_in_nodes = unreal_reserved,
                     .not_in_morphs = unreal_reserved,
                     .not_in_clips = unreal_reserved,
                     .not_a_joint = "armature",
                     .drops_namespaces = true,
                     .ignores_case = true}},
    Engine{.name = "bevy", .extensions = ".glb .gltf ", .max_joints = 256, .max_morphs = 64},
    Engine{.name = "threejs",
           .extensions = ".glb .gltf .vrm .vrma .fbx .bvh .usdz .obj .ply .stl ",
           .reads_webp = true,
           .reads_meshopt = true,
           .names = {.not_in_nodes = " ", .dropped_from_nodes = "[].:/"}},
    Engine{.name = "vrm", .extensions = ".vrm .vrma "},
};

}  // namespace

const Engine& engine_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Engine& engine : engines) {
    if (engine.name == lower_case(name)) return engine;
    names.emplace_back(engine.name);
  }
  fail("\"{}\" is not a target; the targets are {}", name, join(names));
}

void fit_to_engine(Scene& scene, const Engine& engine, Changes& changes, Warnings& warnings) {
  limit_influences(scene, engine.max_influences, changes);
  if (engine.one_root) join_roots(scene, changes);
  if (engine.max_morphs > 0) limit_morphs(scene, engine.max_morphs, changes, warnings);
  if (engine.max_joints > 0) limit_joints(scene, engine.max_joints, changes);
  fit_names(scene, engine.names, changes, warnings);
  if (scene.skinning != engine.skinning && !scene.skins.empty()) {
    warn(warnings,
         "the file's skinning is {}, but that of {} is {}; ossa mend --correctives gives it the "
         "volume of the blended rule",
         skinning_names[static_cast<int>(scene.skinning)], engine.name,
         skinning_names[static_cast<int>(engine.skinning)]);
  }
}

}  // namespace ossa

#pragma once

#include <string_view>

#include "ossa/base/error.h"
#include "ossa/model/scene.h"
#include "ossa/pipeline/delivery/change.h"
#include "ossa/pipeline/delivery/names.h"

namespace ossa {

/// What an engine's stock importer takes. docs/engines.md gives the reasons.
struct Engine {
  std::string_view name;
  std::string_view extensions;  ///< Of the files that it reads, each followed by a space.
  int max_influences = 4;       ///< On one vertex.
  int max_joints = 0;           ///< In one skin; 0 for no limit.
  int max_morphs = 0;           ///< On one mesh; 0 for no limit.
  bool one_root = false;
  bool reads_webp = false;
  bool reads_meshopt = false;
  char clip_separator = '_';  ///< Before the clip's name in the name of a file that holds one.
  NameRules names;
  /// How it skins as it comes. All those known here need a plug-in or a shader for any other rule.
  Skinning skinning = Skinning::linear;
};

/// Another name is an Error that lists them all.
const Engine& engine_named(std::string_view name);

/// Fits skins, morphs and names to the engine. The scene looks and moves as before, but for what
/// `changes` and `warnings` say.
void fit_to_engine(Scene& scene, const Engine& engine, Changes& changes, Warnings& warnings);

}  // namespace ossa

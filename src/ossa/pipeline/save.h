#pragma once

#include <span>
#include <vector>

#include "ossa/formats/format.h"
#include "ossa/pipeline/delivery/engine.h"

namespace ossa {

struct SaveOptions {
  Path path;
  WriteOptions write;
  const Engine* target = nullptr;
  int max_texture = 0;  ///< Pixels a side; 0 for no limit.
  bool anim_only = false;
  bool split_clips = false;  ///< "hero.glb" is written as "hero_walk.glb", "hero_run.glb", ...
};

/// The scene as the options want it written: fitted to the target engine, and so on.
Scene delivered(Scene scene, const SaveOptions& options, Changes& changes, Warnings& warnings);

/// Writes a job's result with its `companions`, such as a contact sheet: all of them or none. No
/// input is overwritten unless it is the path that the user named. Returns the files written.
std::vector<Path> save_scene(const Scene& scene, const SaveOptions& options,
                             std::span<const Path> inputs, Changes& changes, Warnings& warnings,
                             std::vector<OutputFile> companions = {});

/// The same for files that are ready; `named` is the path that the user gave.
std::vector<Path> save_files(std::span<const OutputFile> files, const Path& named,
                             std::span<const Path> inputs);

}  // namespace ossa

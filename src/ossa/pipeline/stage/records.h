#pragma once

#include "ossa/perform/scene/recording.h"
#include "ossa/pipeline/stage/job.h"

namespace ossa::staging {

/// One JSON object a line, for each frame and within it each character.
std::string decisions_jsonl(std::span<const perform::Recording> recordings);

/// `files` has the scene first, and paths within the package.
std::string manifest_json(std::span<const SceneAsset> files);

/// What a manifest states of the files other than the scene, which may be edited. Nothing, if the
/// text is not the manifest of that scene.
std::vector<SceneAsset> parse_manifest(std::string_view text, const Path& scene);

}  // namespace ossa::staging

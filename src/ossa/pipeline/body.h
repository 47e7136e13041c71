#pragma once

#include <optional>

#include "ossa/base/error.h"
#include "ossa/body/anny/character.h"
#include "ossa/body/anny/measure.h"
#include "ossa/body/anny/record.h"
#include "ossa/humanoid/presets.h"
#include "ossa/rig/mend/mend.h"

namespace ossa {

/// The first four choose the phenotype, each over those before it.
struct BodyOptions {
  std::optional<std::uint64_t> random_seed;
  const anny::Preset* preset = nullptr;
  std::vector<anny::Parameter> parameters;
  std::optional<float> stature_m;

  std::vector<const anny::Preset*> morphs;  ///< Each is laid over the body's own phenotype.
  bool face = false;
  std::optional<SkeletonFamily> skeleton;  ///< In place of ANNY's own rig.
  MendOptions mend;
  anny::Faces faces = anny::Faces::triangles;
};

struct BodyReport {
  Scene scene;
  anny::Recipe recipe;
  anny::Measurements measurements;
};

/// Quads, for a format that holds them.
anny::Faces faces_for(const Path& output);

/// From the asset cache; see `require_asset`.
anny::Model load_anny();

/// A rigged, textured adult, standing on the floor and facing +Z.
BodyReport make_body(const anny::Model& model, const BodyOptions& options, Warnings& warnings);

}  // namespace ossa

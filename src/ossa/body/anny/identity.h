#pragma once

#include "ossa/body/anny/model.h"

namespace ossa::anny {

/// One person at rest, standing on Y = 0 and facing +Z.
struct Identity {
  std::vector<Vec3> points;  ///< Every point of the base mesh, helpers included.
  std::vector<Vec3> joints;  ///< Parallel to the model's bones.
  float stature_m = 0;
  float lift_m = 0;  ///< How far it was raised from ANNY's own origin, near the pelvis.
};

/// Runs on the calling thread, and any number of threads may share the model. An unknown local
/// change, or a number out of its range, is an Error.
Identity evaluate(const Model& model, const Phenotype& phenotype);

/// How far a target moves each point.
std::vector<Vec3> offsets_of(const Model& model, TargetIndex target);

/// The phenotype with the `height` that gives this stature. One out of reach is an Error.
Phenotype with_stature(const Model& model, Phenotype phenotype, float stature_m);

}  // namespace ossa::anny

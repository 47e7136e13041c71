#pragma once

#include "ossa/gear/garment/surfels.h"

namespace ossa::tailoring {

/// The gap at which cloth is taken to rest on the skin.
inline constexpr float resting_gap_m = 0.005f;

/// How strongly a match draws the skin. Cloth is never under the skin, but may hang far from it: so
/// a gap pulls less than a dent pushes, and ever less beyond `tolerance`.
float pull_of(const SurfelMatch& match, float tolerance);

/// How badly the samples lie on the skin, from 0 upward. It is the same at any scale, so that a
/// garment gains nothing by shrinking.
float misfit(const GarmentSamples& samples, const SurfelTree& skin);

struct DummyFitOptions {
  int rounds = 12;
  int surfels = 2500;
  float first_tolerance_m = 0.06f;
  float last_tolerance_m = 0.015f;
};

struct DummyFit {
  DummyPose pose;
  float misfit = 0;  ///< With a charge for how far the pose has come from the expected one.
};

/// Adjusts the dummy, from `start`, until it fills the garment: iterative closest points with one
/// Gauss-Newton step a round. Bones that the garment says little of stay as `expected`.
DummyFit fit_dummy(const Dummy& dummy, const GarmentSamples& samples, const DummyPose& expected,
                   DummyPose start, const DummyFitOptions& options = {});

}  // namespace ossa::tailoring

#pragma once

#include <span>
#include <vector>

#include "ossa/model/weights.h"
#include "ossa/rig/like/samples.h"

namespace ossa {

// Both shapes are centred on the origin, at a root-mean-square radius of about 1.

/// For each sample, the near ones that lie on the same part of the body.
using SampleLinks = std::vector<std::vector<int>>;

/// `weights` are those of the vertices; two legs that nearly touch share no joint, and so no link.
SampleLinks link_samples(const SkinSamples& samples, std::span<const Weights> weights);

/// One shape bent onto another.
struct SkinWarp {
  std::vector<Vec3> points;
  std::vector<Mat3> changes;  ///< How the skin round each point is turned and scaled.
  float gap = 0;     ///< Root mean square, from each shape to the other, their normals included.
  float strain = 0;  ///< Root-mean-square change of the links' lengths, as a logarithm.
};

/// The gap between two shapes as they lie.
float shape_gap(const SkinSamples& a, const SkinSamples& b);

/// Draws each shape's points to the other's nearest, while the skin stays as similar as possible
/// (Sorkine and Alexa, 2007, with a scale for each point). It starts stiff and softens round by
/// round, so that whole limbs find their places before their details do (Amberg et al., 2007).
SkinWarp warp_onto(const SkinSamples& from, const SampleLinks& links, const SkinSamples& to,
                   int rounds);

/// The scale along each axis that gives `from` the spread of `to`, within what animals differ by.
Vec3 spread_ratio(std::span<const Vec3> from, std::span<const Vec3> to);

}  // namespace ossa

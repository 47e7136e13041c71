#pragma once

#include "ossa/corpus/people/template.h"

namespace ossa::corpus {

/// The points of the nose, the eyes and the ears, in the order of the keypoints.
std::array<VertexIndex, face_keypoint_count> face_points(const Template& body);

/// For each point, how many metres it lies within the hairline; negative outside.
std::vector<float> scalp_depths(const Template& body);

/// Linear, for a tone from 0 to 1.
Vec3 skin_color(float tone);

}  // namespace ossa::corpus

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ossa/mocap/solve/body.h"
#include "ossa/mocap/solve/footage.h"

namespace ossa::mocap::solver {

/// A rough place for each landmark that was seen.
using Figure = std::array<std::optional<Vec3>, mark_count>;

/// The landmarks as they are given, in metres.
std::vector<Figure> given_figures(std::span<const Sighting> frames);

/// The size of the figures against the standard body, if they have the bones to tell.
std::optional<float> size_of(std::span<const Figure> figures);

/// Puts a performer of that size in front of one camera: as far away as their size in the picture
/// says, and in depth as the relative points say, or failing those as limbs usually bend.
/// Sets the footage's `metres_per_pixel`.
std::vector<Figure> lift(Footage& footage, std::span<const Sighting> steady, float focal,
                         float size);

/// The pose whose limbs point as the figure's do; at ease where it has none. Needs the shoulders.
/// `up` stands in for the trunk where the hips were not seen.
std::optional<BodyPose> pose_like(const Figure& figure, const Build& build, Vec3 up);

/// Halfway between a left landmark and its opposite, if both were seen.
std::optional<Vec3> middle(const Figure& figure, Mark left);

/// The turn from a camera's axis to its ray through the hips, or else through what it sees.
Quat turn_to_performer(const Sighting& seen, float focal);

}  // namespace ossa::mocap::solver

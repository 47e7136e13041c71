#pragma once

#include <array>

#include "ossa/model/role.h"
#include "ossa/rig/fit/line.h"
#include "ossa/rig/fit/volume.h"

namespace ossa::fitting {

// What a volume in body space shows of a humanoid. None of it depends on which way that faces.

/// A line that climbs through the volume: one point for each layer of cells, from the floor up.
struct Column {
  std::vector<Vec3> centres;
  std::vector<float> depths;  ///< Zero where the layer has nothing there.

  int layer(float y) const;
  Vec3 at(float y) const { return {centres[layer(y)].x, y, centres[layer(y)].z}; }
  float depth(float y) const { return depths[layer(y)]; }
  std::span<const float> depths_between(float low, float high) const;
  float least_depth(float low, float high) const;
  float most_depth(float low, float high) const;
  /// The mean of the centres within `reach` of that height, at that height.
  Vec3 around(float y, float reach) const;
};

/// The deepest way up the middle of the body.
Column trace_trunk(const Volume& volume);

struct LegTraces {
  std::array<Column, 2> columns;  ///< By Side.
  std::array<float, 2> soles{};   ///< The lowest height on each side.
  float crotch = 0;               ///< Above this, the two are one. Zero if they never part.
};

LegTraces trace_legs(const Volume& volume, const Column& trunk);

/// The middle line of everything that sticks out, from the trunk to its tip; longest first.
std::vector<Line> trace_branches(const Volume& volume, const Column& trunk, float crotch);

/// The share of a stretch of a branch that has something beside it: 0 for a limb in free air, 1 for
/// a fold of cloth or an arm that lies against the body.
float crowding(const Volume& volume, const Line& branch, float from, float to);

/// About this share of the line from the trunk's middle to the fingertips lies within the trunk.
inline constexpr float shoulder_share = 0.21f;

struct ArmTraces {
  std::array<Line, 2> lines;  ///< By Side, from the trunk's middle to the fingertips.
  float score = 0;            ///< How like arms they are, up to 1; 0 if there are none.

  float shoulder_height() const {
    return (lines[0].at(shoulder_share).y + lines[1].at(shoulder_share).y) / 2;
  }
};

struct Survey {
  Column trunk;
  LegTraces legs;
  std::vector<Line> branches;
  ArmTraces arms;
  float score = 0;  ///< How like a standing humanoid it all is, up to 1.
};

/// The pair of branches that is most like arms, and not ears, wings, braids or swords.
ArmTraces choose_arms(const Volume& volume, const Survey& survey);

Survey survey_body(const Volume& volume);

}  // namespace ossa::fitting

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
  float foot_ratio = 0;           ///< How much longer they are at the floor than at the shin.
  float crotch = 0;               ///< Above this, the two are one. Zero if they never part.
};

LegTraces trace_legs(const Volume& volume, const Column& trunk);

/// The middle line of everything that sticks out, from the trunk to its tip; longest first. A thumb
/// or a toe is no branch of its own.
std::vector<Line> trace_branches(const Volume& volume, const Column& trunk, float crotch);

/// What lies beside a stretch of a branch. Both are 0 for a limb in free air.
struct Crowding {
  float length = 0;  ///< The share of its length that has something: all, for a fold of cloth.
  float girth = 0;   ///< The share of its sides: half or more, for a mere ridge on the trunk.
};

Crowding crowding(const Volume& volume, const Line& branch, float from, float to);

/// The share of a line from the trunk's middle to the fingertips that lies within the trunk.
float shoulder_share(const Column& trunk, const Line& arm);

struct ArmTraces {
  std::array<Line, 2> lines;  ///< By Side, from the trunk's middle to the fingertips.
  float score = 0;            ///< How like arms they are, up to 1; 0 if there are none.

  float shoulder_height = 0.8f;
  float rival = 0;  ///< The score of the best branch that is neither of them.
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

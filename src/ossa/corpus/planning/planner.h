#pragma once

#include "ossa/corpus/people/population.h"
#include "ossa/corpus/planning/splits.h"
#include "ossa/media/bitmap.h"

namespace ossa::corpus {

inline constexpr int most_default_identities = 23'000;

struct PlanSettings {
  int scenes = 100;
  int views = 1;                    ///< Cameras in each scene.
  std::optional<int> identities;    ///< By default one a scene, up to `most_default_identities`.
  std::array<int, 2> people{1, 1};  ///< The fewest and the most in a scene.
  PixelSize size{512, 512};
  Population population;
  SplitShares split_shares = usual_split;
  float gear_share = 0.5f;       ///< The chance that an item of the user's gear is worn.
  float occluder_share = 0.25f;  ///< Of scenes.
};

/// Draws the identities and the scenes of a plan that has its sources, garments and poses. Every
/// split with a share must have poses. Each row has random numbers of its own, so a plan with more
/// scenes begins with those of a smaller one.
void fill_plan(Plan& plan, const Template& body, const PlanSettings& settings, Warnings& warnings);

}  // namespace ossa::corpus

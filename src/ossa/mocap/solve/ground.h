#pragma once

#include "ossa/mocap/solve/fit.h"

namespace ossa::mocap::solver {

/// The share of the body's mass that each pair of landmarks stands for, after Dempster's segments.
inline constexpr std::array<std::pair<Mark, float>, 7> mass_shares{{{Mark::left_ear, 0.08f},
                                                                    {Mark::left_shoulder, 0.27f},
                                                                    {Mark::left_elbow, 0.045f},
                                                                    {Mark::left_wrist, 0.025f},
                                                                    {Mark::left_hip, 0.37f},
                                                                    {Mark::left_knee, 0.14f},
                                                                    {Mark::left_ankle, 0.07f}}};

/// Marks the spans in which no camera sees a foot. Returns whether any foot is seen at all.
bool find_unseen_feet(Fit& fit);

/// Decides from the poses when each foot is planted. Until the floor `is_fitted`, depth and height
/// are taken lightly, and the floor is put under the planted feet.
void find_contacts(Fit& fit, bool is_fitted);

/// The floor of the fit is where the performer stands longest, which may be a table. This is the
/// height against it, zero or less, of the lowest place where they stand.
float lowest_level_m(const Fit& fit, std::span<const Places> places);

/// Decides whether each foot that is down bears on its heel or its ball.
void find_pivots(Fit& fit);

}  // namespace ossa::mocap::solver

#pragma once

#include "ossa/mocap/solve/fit.h"
#include "ossa/mocap/solve/objective.h"

namespace ossa::mocap::solver {

// What the fit minimises. Each residual is divided by the error that it usually has.

/// One frame as the terms see it.
struct Instant {
  const Fit& fit;
  const Pass& pass;
  int frame;
  int past;  ///< How many of the frames before it can be looked at, up to `reach`.
  std::array<const Points*, reach + 1> points;  ///< By how many frames back.

  const Point& operator[](Site at) const { return (*points[0])[at]; }
  const Point& before(Site at, int back) const { return (*points[back])[at]; }
  const Moment& moment() const { return fit.moments[frame]; }
};

/// The body lies on its landmarks in every picture, and in depth as the estimator guessed.
void add_sightings(const Instant& now, Objective& objective);
/// Joints stay within their limits and near their rest, and everything moves smoothly.
void add_anatomy(const Instant& now, Objective& objective);
/// Planted feet stay put on the floor, nothing sinks through it, and the body balances above it.
void add_ground(const Instant& now, Objective& objective);
/// People, lenses and estimators are mostly alike.
void add_setting(const Fit& fit, Objective& objective);

}  // namespace ossa::mocap::solver

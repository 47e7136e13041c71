#pragma once

#include <cstdint>
#include <vector>

#include "ossa/mocap/solve/body.h"
#include "ossa/mocap/solve/normal_equations.h"

namespace ossa::mocap::solver {

/// How many frames back a residual may look: three, for a jerk.
inline constexpr int reach = 3;

/// A sum of robust squares, linearised as it is written down. Each residual is a vector of up to
/// three numbers, built by a chain of calls that `cost` ends:
///
///     objective.add(knee, 1).add(hip, -1).minus(seen).times(1 / sigma_m).cost(weight, 3);
class Objective {
 public:
  /// `is_free` says which of the shared unknowns may change.
  Objective(int frames, const std::vector<bool>& is_free);

  void clear();
  /// Residuals from now on belong to this block of the equations, and count `weight` times. Only
  /// the last `linked` blocks before it are its own past; frames further back are held still.
  void begin_frame(int block, int linked, float weight);

  /// Adds a multiple of a point of this frame.
  Objective& add(const Point& point, float gain);
  /// The same for a point `back` frames ago, in a residual of movement. That leaves the build out,
  /// or the body would shrink in order to move less.
  Objective& add_moving(const Point& point, float gain, int back);
  /// Adds `direction` times an angle of `back` frames ago.
  Objective& add_angle(int index, float angle, Vec3 direction, int back = 0);
  /// States how fast the residual so far changes with a shared unknown.
  Objective& varies(int unknown, Vec3 rate);
  Objective& minus(Vec3 target);
  Objective& times(const Mat3& matrix);
  Objective& times(float factor) { return times(Mat3(factor)); }
  /// Passes the residual through a function, given its value and its derivative there.
  Objective& becomes(Vec3 value, const Mat3& derivative);
  Vec3 value() const { return value_; }

  /// Adds the residual's square. Beyond a length of `outlier` it counts ever less (Cauchy's loss).
  void cost(float weight, float outlier = infinity);
  /// Holds back one unknown of this frame, without a cost.
  void damp(int index, float weight);

  double total() const { return total_; }
  /// The Gauss-Newton step: `dof::count` numbers a block, then one for every shared unknown, free
  /// or not. Empty if there is none.
  std::vector<double> step();

 private:
  /// Columns are numbered in words of 64: one for each frame, oldest first, then the shared ones.
  static constexpr int word = 64, first_shared = (reach + 1) * word;

  void add_rate(int column, Vec3 rate);
  template <class Visit>
  void each_column(const Visit& visit);

  std::vector<int> free_index_;  ///< By shared unknown, or `none`.
  NormalEquations equations_;
  int block_ = 0, linked_ = 0;
  float frame_weight_ = 1;
  double total_ = 0;

  Vec3 value_{0};
  std::vector<Vec3> rates_;
  std::vector<std::uint64_t> used_;
  struct Entry {
    glm::dvec3 rate;
    int row;  ///< Counted from the oldest frame in reach.
  };
  std::vector<Entry> entries_;
};

}  // namespace ossa::mocap::solver

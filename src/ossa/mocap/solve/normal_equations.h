#pragma once

#include <span>
#include <vector>

namespace ossa::mocap::solver {

/// The normal equations of a problem with a block of unknowns for each frame, coupled to the next
/// `reach` frames, and a few unknowns that all frames share: a band with a border. Time and memory
/// are linear in the number of frames.
class NormalEquations {
 public:
  NormalEquations(int frames, int block, int reach, int shared);

  /// The lower triangle's column for one unknown of a frame. It has the rows of that frame and of
  /// the next `reach`, then from `border_row` the shared unknowns, and last the right-hand side.
  double* column(int frame, int unknown) {
    return panels_.data() + (static_cast<std::size_t>(frame) * block_ + unknown) * rows_;
  }
  /// The same for a shared unknown, whose rows are the shared unknowns and the right-hand side.
  double* shared_column(int unknown) { return corner_.data() + unknown * (shared_ + 1); }
  int border_row() const { return (reach_ + 1) * block_; }
  int shared_count() const { return shared_; }

  /// By block Cholesky factorisation in place, so `clear` must follow. Gives the frames' unknowns
  /// and then the shared ones, or nothing if the matrix is not positive definite.
  std::vector<double> solve();
  void clear();

 private:
  int frames_, block_, reach_, shared_, rows_;
  std::vector<double> panels_;
  std::vector<double> corner_;
};

}  // namespace ossa::mocap::solver

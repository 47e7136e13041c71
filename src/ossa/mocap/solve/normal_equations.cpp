#include "ossa/mocap/solve/normal_equations.h"

#include <algorithm>

#include <Eigen/Cholesky>

namespace ossa::mocap::solver {
namespace {

using Matrix = Eigen::Map<Eigen::MatrixXd>;
using Part = Eigen::Ref<Eigen::MatrixXd>;

/// Turns a panel's square top into its Cholesky factor L, and the rows B below it into B / L'.
bool factorise(Matrix panel) {
  Part top = panel.topRows(panel.cols());
  Part below = panel.bottomRows(panel.rows() - panel.cols());
  const Eigen::LLT<Part> factor(top);
  if (factor.info() != Eigen::Success) return false;
  factor.matrixU().solveInPlace<Eigen::OnTheRight>(below);
  return true;
}

/// Solves for a factorised panel's own unknowns. `known` has a value for each row: the solution
/// below the top, and -1 for the right-hand side.
void substitute(const Matrix& panel, Eigen::VectorXd& known) {
  for (Eigen::Index i = panel.cols() - 1; i >= 0; --i) {
    const Eigen::Index rest = panel.rows() - i - 1;
    known[i] = -panel.col(i).tail(rest).dot(known.tail(rest)) / panel(i, i);
  }
}

void subtract_product(Part from, const Part& left, const Part& right) {
  from.noalias() -= left * right.transpose();
}

}  // namespace

NormalEquations::NormalEquations(int frames, int block, int reach, int shared)
    : frames_(frames),
      block_(block),
      reach_(reach),
      shared_(shared),
      rows_(border_row() + shared + 1),
      panels_(static_cast<std::size_t>(frames) * block * rows_),
      corner_(static_cast<std::size_t>(shared) * (shared + 1)) {}

void NormalEquations::clear() {
  std::ranges::fill(panels_, 0);
  std::ranges::fill(corner_, 0);
}

std::vector<double> NormalEquations::solve() {
  const auto panel_of = [&](int frame) { return Matrix(column(frame, 0), rows_, block_); };
  Matrix corner(corner_.data(), shared_ + 1, shared_);
  for (int frame = 0; frame < frames_; ++frame) {
    Matrix panel = panel_of(frame);
    if (!factorise(panel)) return {};
    const Part border = panel.bottomRows(shared_ + 1);
    for (int ahead = 1; ahead <= reach_ && frame + ahead < frames_; ++ahead) {
      Matrix later = panel_of(frame + ahead);
      const int first = ahead * block_, count = border_row() - first;
      const Part coupling = panel.middleRows(first, block_);
      subtract_product(later.topRows(count), panel.middleRows(first, count), coupling);
      subtract_product(later.bottomRows(shared_ + 1), border, coupling);
    }
    subtract_product(corner, border, panel.middleRows(border_row(), shared_));
  }

  Eigen::VectorXd shared = Eigen::VectorXd::Constant(shared_ + 1, -1);
  if (shared_ > 0 && !factorise(corner)) return {};
  substitute(corner, shared);
  std::vector<double> solution(static_cast<std::size_t>(frames_) * block_ + shared_);
  std::copy_n(shared.data(), shared_, solution.end() - shared_);
  Eigen::VectorXd known = Eigen::VectorXd::Zero(rows_);
  known.tail(shared_ + 1) = shared;
  for (int frame = frames_ - 1; frame >= 0; --frame) {
    std::copy_backward(known.data(), known.data() + reach_ * block_, known.data() + border_row());
    substitute(panel_of(frame), known);
    std::copy_n(known.data(), block_, solution.begin() + frame * block_);
  }
  return solution;
}

}  // namespace ossa::mocap::solver

#include "ossa/mocap/solve/objective.h"

#include <bit>
#include <utility>

namespace ossa::mocap::solver {

Objective::Objective(int frames, const std::vector<bool>& is_free)
    : equations_(frames, dof::count, reach, static_cast<int>(std::ranges::count(is_free, true))),
      rates_(first_shared + is_free.size()),
      used_(rates_.size() / word + 1),
      entries_(rates_.size()) {
  int next = 0;
  for (const bool free : is_free) free_index_.push_back(free ? next++ : none);
}

void Objective::clear() {
  equations_.clear();
  total_ = 0;
}

void Objective::begin_frame(int block, int linked, float weight) {
  block_ = block;
  linked_ = linked;
  frame_weight_ = weight;
}

inline void Objective::add_rate(int column, Vec3 rate) {
  const auto at = static_cast<unsigned>(column);
  rates_[at] += rate;
  used_[at / word] |= std::uint64_t{1} << at % word;
}

template <class Visit>
void Objective::each_column(const Visit& visit) {
  for (int w = 0; w < std::ssize(used_); ++w) {
    for (std::uint64_t bits = used_[w]; bits != 0; bits &= bits - 1) {
      visit(w * word + std::countr_zero(bits));
    }
  }
}

Objective& Objective::add(const Point& point, float gain) {
  for (const auto& [trait, rate] : point.by_build) varies(trait, gain * rate);
  return add_moving(point, gain, 0);
}

Objective& Objective::add_moving(const Point& point, float gain, int back) {
  value_ += gain * point.at;
  if (back > linked_) return *this;
  for (const auto& [index, rate] : point.by_pose)
    add_rate((reach - back) * word + index, gain * rate);
  return *this;
}

Objective& Objective::add_angle(int index, float angle, Vec3 direction, int back) {
  value_ += angle * direction;
  if (back <= linked_) add_rate((reach - back) * word + index, direction);
  return *this;
}

Objective& Objective::varies(int unknown, Vec3 rate) {
  if (free_index_[unknown] != none) add_rate(first_shared + free_index_[unknown], rate);
  return *this;
}

Objective& Objective::minus(Vec3 target) {
  value_ -= target;
  return *this;
}

Objective& Objective::times(const Mat3& matrix) { return becomes(matrix * value_, matrix); }

Objective& Objective::becomes(Vec3 value, const Mat3& derivative) {
  value_ = value;
  each_column([&](int column) { rates_[column] = derivative * rates_[column]; });
  return *this;
}

void Objective::cost(float weight, float outlier) {
  const double squared = dot(value_, value_), excess = squared / square(outlier);
  weight *= frame_weight_;
  total_ += weight * (excess > 0 ? square(outlier) * std::log1p(excess) : squared);
  const double pull = weight / (1 + excess);

  const int border = equations_.border_row();
  int count = 0;
  each_column([&](int column) {
    const int row = column < first_shared ? column / word * dof::count + column % word
                                          : border + column - first_shared;
    const Vec3 rate = std::exchange(rates_[column], Vec3(0));
    // What moves both ends of a bone alike has cancelled.
    if (dot(rate, rate) > 1e-12f) entries_[count++] = {rate, row};
  });
  std::ranges::fill(used_, 0);
  const std::span entries(entries_.data(), count);
  const auto own = static_cast<int>(
      std::ranges::partition_point(entries, [&](const Entry& it) { return it.row < border; }) -
      entries.begin());
  const glm::dvec3 value = std::exchange(value_, Vec3(0));
  const int right_side = border + equations_.shared_count();
  for (int i = 0; i < count; ++i) {
    const int row = entries[i].row, frame = row / dof::count;
    const glm::dvec3 rate = pull * entries[i].rate;
    double* column = i < own ? equations_.column(block_ - reach + frame, row % dof::count)
                             : equations_.shared_column(row - border);
    const int first_row = frame * dof::count, first_border = i < own ? 0 : border;
    for (int j = i; j < own; ++j) column[entries[j].row - first_row] += dot(rate, entries[j].rate);
    for (int j = std::max(i, own); j < count; ++j) {
      column[entries[j].row - first_border] += dot(rate, entries[j].rate);
    }
    column[right_side - first_border] -= dot(rate, value);
  }
}

void Objective::damp(int index, float weight) {
  equations_.column(block_, index)[index] += frame_weight_ * weight;
}

std::vector<double> Objective::step() {
  std::vector<double> step = equations_.solve();
  if (step.empty() || !std::isfinite(step[0])) return {};
  const std::vector free(step.end() - equations_.shared_count(), step.end());
  step.resize(step.size() - free.size());
  for (const int index : free_index_) step.push_back(index == none ? 0 : free[index]);
  return step;
}

}  // namespace ossa::mocap::solver

#include "ossa/rig/like/warp.h"

#include <numeric>

namespace ossa {
namespace {

constexpr std::size_t links_per_sample = 8;
/// Opposite normals part two points as much as twice this distance does.
constexpr float normal_reach = 0.15f;
constexpr float first_stiffness = 40;
constexpr float last_stiffness = 0.6f;
/// Each point's scale is drawn a little towards 1, or parts that find no match would shrink away.
constexpr float scale_pull = 0.9f;
constexpr int solver_steps = 25;

/// The nearest of the other shape's points to each point, both ways.
struct Pairing {
  std::vector<int> forward;
  std::vector<int> backward;
  float gap = 0;
};

Pairing pair_points(const SkinSamples& a, const SkinSamples& b) {
  Pairing pairing{std::vector<int>(a.size()), std::vector<int>(b.size())};
  std::vector<float> to_a(b.size(), infinity);
  const float facing_cost = 2 * square(normal_reach);
  float sum = 0;
  for (int i = 0; i < std::ssize(a); ++i) {
    float to_b = infinity;
    for (int j = 0; j < std::ssize(b); ++j) {
      const Vec3 apart = a.points[i] - b.points[j];
      float cost = dot(apart, apart);
      if (cost >= to_b && cost >= to_a[j]) continue;
      cost += facing_cost * (1 - dot(a.normals[i], b.normals[j]));
      if (cost < to_b) std::tie(to_b, pairing.forward[i]) = std::pair(cost, j);
      if (cost < to_a[j]) std::tie(to_a[j], pairing.backward[j]) = std::pair(cost, i);
    }
    sum += to_b / a.size();
  }
  sum += std::accumulate(to_a.begin(), to_a.end(), 0.0f) / b.size();
  pairing.gap = std::sqrt(std::max(sum, 0.0f) / 2);
  return pairing;
}

/// Improves `turn` towards the rotation in `matrix` (Müller et al., "A robust method to extract the
/// rotational part of deformations", 2016).
Quat rotation_in(const Mat3& matrix, Quat turn) {
  for (int step = 0; step < 4; ++step) {
    const Mat3 now = mat3_cast(turn);
    Vec3 torque(0);
    float grip = 0;
    for (int axis = 0; axis < 3; ++axis) {
      torque += cross(now[axis], matrix[axis]);
      grip += dot(now[axis], matrix[axis]);
    }
    turn = normalize(from_rotation_vector(torque / (std::abs(grip) + 1e-9f)) * turn);
  }
  return turn;
}

class Warper {
 public:
  Warper(const SkinSamples& from, const SampleLinks& links, const SkinSamples& to)
      : from_(from),
        links_(links),
        to_(to),
        now_(from),
        turns_(from.size()),
        changes_(from.size()) {
    const Vec3 ratio = spread_ratio(from.points, to.points);
    for (Vec3& point : now_.points) point *= ratio;
  }

  SkinWarp run(int rounds) && {
    for (int round = 0; round < rounds; ++round) {
      fit_changes();
      const float progress = static_cast<float>(round) / (rounds - 1);
      move_points(first_stiffness * std::pow(last_stiffness / first_stiffness, progress));
    }
    fit_changes();
    return {now_.points, changes_, shape_gap(now_, to_), strain()};
  }

 private:
  void fit_changes() {
    for (std::size_t i = 0; i < from_.size(); ++i) {
      Mat3 moments(0);
      float before = 1e-12f;
      float after = 1e-12f;
      for (const int j : links_[i]) {
        const Vec3 was = from_.points[j] - from_.points[i];
        const Vec3 is = now_.points[j] - now_.points[i];
        moments += outerProduct(is, was);
        before += dot(was, was);
        after += dot(is, is);
      }
      turns_[i] = rotation_in(moments, turns_[i]);
      changes_[i] = mat3_cast(turns_[i]) * std::pow(after / before, scale_pull / 2);
      now_.normals[i] = turns_[i] * from_.normals[i];
    }
  }

  /// Solves (pulls + stiffness * Laplacian) x = right by conjugate gradients, from where x is.
  void solve(std::span<const float> pulls, float stiffness, std::vector<Vec3> right) {
    std::vector<Vec3>& x = now_.points;
    const auto times = [&](std::span<const Vec3> v, std::size_t i) {
      Vec3 sum(0);
      for (const int j : links_[i]) sum += v[i] - v[j];
      return pulls[i] * v[i] + stiffness * sum;
    };
    const auto inner = [](std::span<const Vec3> a, std::span<const Vec3> b) {
      Vec3 sum(1e-20f);
      for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
      return sum;
    };
    for (std::size_t i = 0; i < x.size(); ++i) right[i] -= times(x, i);
    std::vector<Vec3> way = right;
    std::vector<Vec3> image(x.size());
    Vec3 left = inner(right, right);
    for (int step = 0; step < solver_steps; ++step) {
      for (std::size_t i = 0; i < x.size(); ++i) image[i] = times(way, i);
      const Vec3 stride = left / inner(way, image);
      for (std::size_t i = 0; i < x.size(); ++i) {
        x[i] += stride * way[i];
        right[i] -= stride * image[i];
      }
      const Vec3 before = std::exchange(left, inner(right, right));
      for (std::size_t i = 0; i < x.size(); ++i) way[i] = right[i] + left / before * way[i];
    }
  }

  void move_points(float stiffness) {
    const Pairing pairing = pair_points(now_, to_);
    std::vector<float> pulls(now_.size());
    std::vector<Vec3> right(now_.size());
    const auto pull = [&](std::size_t i, std::size_t j) {
      pulls[i] += 1;
      right[i] += to_.points[j];
    };
    for (std::size_t i = 0; i < now_.size(); ++i) pull(i, pairing.forward[i]);
    for (std::size_t j = 0; j < to_.size(); ++j) pull(pairing.backward[j], j);
    for (std::size_t i = 0; i < now_.size(); ++i) {
      for (const int j : links_[i]) {
        right[i] +=
            (changes_[i] + changes_[j]) * (from_.points[i] - from_.points[j]) * (stiffness / 2);
      }
    }
    solve(pulls, stiffness, std::move(right));
  }

  float strain() const {
    float sum = 0;
    float count = 1e-6f;
    for (std::size_t i = 0; i < from_.size(); ++i) {
      for (const int j : links_[i]) {
        sum += square(std::log((distance(now_.points[i], now_.points[j]) + 1e-4f) /
                               (distance(from_.points[i], from_.points[j]) + 1e-4f)));
        ++count;
      }
    }
    return std::sqrt(sum / count);
  }

  const SkinSamples& from_;
  const SampleLinks& links_;
  const SkinSamples& to_;
  SkinSamples now_;
  std::vector<Quat> turns_;
  std::vector<Mat3> changes_;
};

}  // namespace

SampleLinks link_samples(const SkinSamples& samples, std::span<const Weights> weights) {
  constexpr float unrelated = 1.98f;  // Of the 2 by which weights can differ.
  SampleLinks links(samples.size());
  std::vector<std::pair<float, int>> others;
  for (int i = 0; i < std::ssize(samples); ++i) {
    others.clear();
    for (int j = 0; j < std::ssize(samples); ++j) {
      if (j != i) others.emplace_back(distance(samples.points[i], samples.points[j]), j);
    }
    const std::size_t count = std::min(links_per_sample, others.size());
    std::ranges::partial_sort(others, others.begin() + count);
    for (const auto& [apart, j] : std::span(others).first(count)) {
      const bool alike =
          weight_difference(weights[samples.corners[i]], weights[samples.corners[j]]) < unrelated;
      if (!alike || std::ranges::count(links[i], j) > 0) continue;
      links[i].push_back(j);
      links[j].push_back(i);
    }
  }
  return links;
}

float shape_gap(const SkinSamples& a, const SkinSamples& b) { return pair_points(a, b).gap; }

Vec3 spread_ratio(std::span<const Vec3> from, std::span<const Vec3> to) {
  const auto spread = [](std::span<const Vec3> points) {
    Vec3 sum(1e-9f);
    for (const Vec3 point : points) sum += point * point;
    return sqrt(sum / static_cast<float>(points.size()));
  };
  return clamp(spread(to) / spread(from), 0.6f, 1.6f);
}

SkinWarp warp_onto(const SkinSamples& from, const SampleLinks& links, const SkinSamples& to,
                   int rounds) {
  return Warper(from, links, to).run(rounds);
}

}  // namespace ossa

#include <ranges>

#include <Eigen/Cholesky>

#include "ossa/mocap/solve/footage.h"
#include "ossa/motion/signal.h"

// Two distant cameras agree on one coordinate of every point: its height above the plane that holds
// both their lines of sight. So at the right offset, some direction in one picture moves exactly as
// some direction in the other, and the first canonical correlation of their movements is near 1.
// That is cheap enough to try at every offset. Epipolar geometry then decides among the best.
// A second or two holds too little quick movement to correlate, so the geometry is also tried by
// itself, and overrules where it is clearly better.

namespace ossa::mocap::solver {
namespace {

using Moves = std::array<Vec2, limb_marks.size()>;

/// Each landmark's offset from its own slow path, which perspective bends; zero where unseen.
std::vector<Moves> quick_moves(std::span<const Sighting> steady, float fps) {
  std::vector<Moves> moves(steady.size());
  std::vector<Vec3> pixels(steady.size());
  std::vector<float> weights(steady.size());
  for (std::size_t i = 0; i < limb_marks.size(); ++i) {
    for (std::size_t f = 0; f < steady.size(); ++f) {
      pixels[f] = Vec3(steady[f][limb_marks[i]].pixel, 0);
      weights[f] = std::max(steady[f][limb_marks[i]].confidence, 1e-6f);
    }
    const std::vector<Vec3> slow = smooth_fit(pixels, weights, 0.4f * fps);
    for (std::size_t f = 0; f < steady.size(); ++f) {
      if (weights[f] == 1) moves[f][i] = Vec2(pixels[f] - slow[f]);
    }
  }
  return moves;
}

int sampling_step(Run shared) {
  constexpr int most_samples = 400;
  return 1 + (shared.end - shared.begin) / most_samples;
}

/// With frame 0 of `b` at frame `lag` of `a`, over the frames `shared` of `a`.
float correlation(std::span<const Moves> a, std::span<const Moves> b, int lag, Run shared) {
  glm::dmat2 aa(1e-6), bb(1e-6), ab(0);
  for (int f = shared.begin; f < shared.end; f += sampling_step(shared)) {
    for (std::size_t i = 0; i < limb_marks.size(); ++i) {
      const glm::dvec2 p = a[f][i], q = b[f - lag][i];
      if (p.x == 0 || q.x == 0) continue;
      aa += outerProduct(p, p);
      bb += outerProduct(q, q);
      ab += outerProduct(p, q);
    }
  }
  const glm::dmat2 m = inverse(aa) * ab * inverse(bb) * transpose(ab);
  const double half_trace = (m[0][0] + m[1][1]) / 2;
  const double largest =
      half_trace + std::sqrt(std::max(half_trace * half_trace - determinant(m), 0.0));
  return std::isfinite(largest) ? std::sqrt(std::clamp(largest, 0.0, 0.9999)) : 0;
}

/// How far the landmarks lie from the epipolar lines of the fundamental matrix that suits them best
/// (Hartley's normalised eight-point algorithm), as Sampson's distance.
double epipolar_miss(std::span<const Sighting> a, std::span<const Sighting> b, int lag,
                     Run shared) {
  using Eigen::Vector3d;
  std::array<std::vector<Vector3d>, 2> points;
  for (int f = shared.begin; f < shared.end; f += sampling_step(shared)) {
    for (const Mark mark : limb_marks) {
      const Landmark &p = a[f][mark], &q = b[f - lag][mark];
      if (p.confidence == 0 || q.confidence == 0) continue;
      points[0].emplace_back(p.pixel.x, p.pixel.y, 0);
      points[1].emplace_back(q.pixel.x, q.pixel.y, 0);
    }
  }
  const auto count = static_cast<double>(points[0].size());
  for (std::vector<Vector3d>& own : points) {
    Vector3d centre = Vector3d::Zero();
    double spread = 1e-9;
    for (const Vector3d& p : own) centre += p / count;
    for (const Vector3d& p : own) spread += (p - centre).norm() / count;
    for (Vector3d& p : own) p = (p - centre) / spread + Vector3d::UnitZ();
  }
  Eigen::Matrix<double, 9, 9> moments = 1e-9 * Eigen::Matrix<double, 9, 9>::Identity();
  for (std::size_t i = 0; i < points[0].size(); ++i) {
    const Eigen::Matrix<double, 9, 1> row = (points[0][i] * points[1][i].transpose()).reshaped();
    moments += row * row.transpose();
  }
  // The least eigenvector, by inverse iteration.
  const auto factor = moments.llt();
  Eigen::Matrix<double, 9, 1> least = Eigen::Matrix<double, 9, 1>::LinSpaced(1, 2);
  for (int i = 0; i < 30; ++i) least = factor.solve(least).normalized();
  const Eigen::Map<Eigen::Matrix3d> fundamental(least.data());
  double miss = 0;
  for (std::size_t i = 0; i < points[0].size(); ++i) {
    const Vector3d in_a = fundamental * points[1][i], in_b = fundamental.transpose() * points[0][i];
    miss +=
        std::abs(in_a.dot(points[0][i])) / std::hypot(in_a.head<2>().norm(), in_b.head<2>().norm());
  }
  return miss / count;
}

/// Two views, and the lags at which they share half of the shorter one.
class Pairing {
 public:
  Pairing(const Footage& first, const Footage& other)
      : a_(steadied(first)), b_(steadied(other)), fps_(first.fps) {
    const int count_a = static_cast<int>(a_.size()), count_b = static_cast<int>(b_.size());
    const int least_shared = (std::min(count_a, count_b) + 1) / 2;
    first_lag_ = least_shared - count_b, last_lag_ = count_a - least_shared;
  }

  std::optional<int> best_lag() const {
    constexpr double clearly_less = 0.7, far_less = 0.35;
    const std::optional<int> correlated = best_correlated();
    const std::vector<std::pair<double, int>> scanned = scan();
    if (scanned.empty()) return correlated;
    const int closest = best_near(scanned.front().second);
    const double bar = correlated ? clearly_less * cost(*correlated)
                                  : far_less * scanned[scanned.size() / 2].first;
    return cost(closest) < bar ? closest : correlated;
  }

 private:
  Run shared(int lag) const {
    return {std::max(lag, 0), static_cast<int>(std::min(std::ssize(a_), std::ssize(b_) + lag))};
  }
  int overlap(int lag) const { return shared(lag).end - shared(lag).begin; }

  /// Among the repeats of one move, the longest overlap wins.
  double cost(int lag) const {
    return epipolar_miss(a_, b_, lag, shared(lag)) / std::pow(overlap(lag), 0.25);
  }

  int best_near(int lag) const {
    const int reach = frames_in(0.15f, fps_);
    const auto nearby =
        std::views::iota(std::max(lag - reach, first_lag_), std::min(lag + reach, last_lag_) + 1);
    return std::ranges::min(nearby, {}, [&](int it) { return cost(it); });
  }

  std::optional<int> best_correlated() const {
    constexpr float convincing = 0.7f;
    constexpr std::size_t most_candidates = 16;
    const std::vector<Moves> moves_a = quick_moves(a_, fps_), moves_b = quick_moves(b_, fps_);
    std::vector<float> correlations{0};
    for (int lag = first_lag_; lag <= last_lag_; ++lag) {
      correlations.push_back(correlation(moves_a, moves_b, lag, shared(lag)));
    }
    correlations.push_back(0);
    std::vector<std::pair<float, int>> peaks;
    for (int lag = first_lag_; lag <= last_lag_; ++lag) {
      const float* here = &correlations[lag - first_lag_ + 1];
      if (*here < std::max({here[-1], here[1], convincing})) continue;
      // Fisher's z: a short overlap agrees by chance more easily.
      peaks.emplace_back(std::atanh(*here) * std::sqrt(overlap(lag)), lag);
    }
    if (peaks.empty()) return std::nullopt;
    std::ranges::sort(peaks, std::greater());
    peaks.resize(std::min(peaks.size(), most_candidates));
    return best_near(
        std::ranges::min(peaks, {}, [&](const auto& peak) { return cost(peak.second); }).second);
  }

  /// Costs with their lags, least first: every lag of a short take, and a sample of a long one's.
  /// Any geometry fits a few points, so lags at which the views seldom both see are left out.
  std::vector<std::pair<double, int>> scan() const {
    constexpr int most_lags = 200;
    std::vector<std::pair<double, int>> costs;
    for (int lag = first_lag_; lag <= last_lag_; lag += 1 + (last_lag_ - first_lag_) / most_lags) {
      int seen = 0;
      for (int f = shared(lag).begin; f < shared(lag).end; ++f) {
        seen += std::ranges::count_if(limb_marks, [&](Mark mark) {
          return a_[f][mark].confidence > 0 && b_[f - lag][mark].confidence > 0;
        });
      }
      if (3 * seen < overlap(lag) * std::ssize(limb_marks)) continue;
      if (const double it = cost(lag); std::isfinite(it)) costs.emplace_back(it, lag);
    }
    std::ranges::sort(costs);
    return costs;
  }

  std::vector<Sighting> a_, b_;
  float fps_;
  int first_lag_, last_lag_;
};

}  // namespace

float offset_by_motion(const Footage& first, const Footage& other, Warnings& warnings) {
  if (const std::optional<int> lag = Pairing(first, other).best_lag()) return *lag / first.fps;
  warn(warnings,
       "its motion matches the first view's at no offset, so they are taken to start together; "
       "begin a take with a clap or a jump");
  return 0;
}

}  // namespace ossa::mocap::solver

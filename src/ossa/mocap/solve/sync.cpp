#include "ossa/mocap/solve/footage.h"
#include "ossa/motion/signal.h"

// Two distant cameras agree on one coordinate of every point: its height above the plane that holds
// both their lines of sight. So at the right offset, some direction in one picture moves exactly as
// some direction in the other, and the first canonical correlation of their movements is near 1.

namespace ossa::mocap::solver {
namespace {

using Moves = std::array<Vec2, limb_marks.size()>;

/// Each landmark's offset from its own slow path, which perspective bends; zero where unseen.
std::vector<Moves> quick_moves(const Footage& footage) {
  const std::vector<Sighting> steady = steadied(footage);
  std::vector<Moves> moves(steady.size());
  std::vector<Vec3> pixels(steady.size());
  std::vector<float> weights(steady.size());
  for (std::size_t i = 0; i < limb_marks.size(); ++i) {
    for (std::size_t f = 0; f < steady.size(); ++f) {
      pixels[f] = Vec3(steady[f][limb_marks[i]].pixel, 0);
      weights[f] = std::max(steady[f][limb_marks[i]].confidence, 1e-6f);
    }
    const std::vector<Vec3> slow = smooth_fit(pixels, weights, 0.4f * footage.fps);
    for (std::size_t f = 0; f < steady.size(); ++f) {
      if (weights[f] == 1) moves[f][i] = Vec2(pixels[f] - slow[f]);
    }
  }
  return moves;
}

/// With frame 0 of `b` at frame `lag` of `a`, over the frames `shared` of `a`.
float correlation(std::span<const Moves> a, std::span<const Moves> b, int lag, Run shared) {
  constexpr int most_samples = 400;
  glm::dmat2 aa(1e-6), bb(1e-6), ab(0);
  for (int f = shared.begin; f < shared.end; f += 1 + (shared.end - shared.begin) / most_samples) {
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

}  // namespace

float offset_by_motion(const Footage& first, const Footage& other, Warnings& warnings) {
  constexpr float convincing = 0.7f;
  const std::vector<Moves> a = quick_moves(first), b = quick_moves(other);
  const int count_a = static_cast<int>(a.size()), count_b = static_cast<int>(b.size());
  const int least_shared = (std::min(count_a, count_b) + 1) / 2;
  const int first_lag = least_shared - count_b;
  std::vector<float> correlations, scores;
  for (int lag = first_lag; lag <= count_a - least_shared; ++lag) {
    const Run shared{std::max(lag, 0), std::min(count_a, count_b + lag)};
    correlations.push_back(correlation(a, b, lag, shared));
    // Fisher's z: a short overlap agrees by chance more easily.
    scores.push_back(std::atanh(correlations.back()) * std::sqrt(shared.end - shared.begin));
  }
  int best = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
  if (correlations[best] < convincing) {
    warn(warnings,
         "its motion matches the first view's at no offset, so they are taken to start "
         "together; begin a take with a clap or a jump");
    return 0;
  }
  const auto is_inner = [&] { return best > 0 && best + 1 < std::ssize(scores); };
  while (is_inner() && correlations[best + 1] > correlations[best]) ++best;
  while (is_inner() && correlations[best - 1] > correlations[best]) --best;
  float fraction = 0;
  if (is_inner()) {
    const float before = correlations[best - 1], after = correlations[best + 1];
    fraction = (after - before) / std::max(2 * (2 * correlations[best] - before - after), 1e-9f);
  }
  return (first_lag + best + fraction) / first.fps;
}

}  // namespace ossa::mocap::solver

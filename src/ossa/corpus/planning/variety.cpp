#include "ossa/corpus/planning/variety.h"

namespace ossa::corpus {

Outline outline_of(const Posture& posture) {
  Outline outline;
  auto next = outline.begin();
  const auto add = [&](Role role) { *next++ = posture.joints[joint_of(role)] - posture.joints[0]; };
  add(Role::head);
  for (const Side side : both_sides) {
    for (const Role role : {arm(side).lower, arm(side).end, finger_role(side, Finger::index, 2),
                            leg(side).lower, leg(side).end, on(side, Role::left_toes)}) {
      add(role);
    }
  }
  return outline;
}

float distance_m(const Outline& a, const Outline& b) {
  Vec3 squares(0);
  for (std::size_t p = 0; p < a.size(); ++p) squares += (a[p] - b[p]) * (a[p] - b[p]);
  return std::sqrt((squares.x + squares.y + squares.z) / a.size());
}

Outline mean_of(std::span<const Outline> outlines) {
  Outline mean{};
  for (const Outline& outline : outlines) {
    for (std::size_t p = 0; p < mean.size(); ++p) mean[p] += outline[p] / (1.0f * outlines.size());
  }
  return mean;
}

std::vector<Novel> most_varied(std::span<const Outline> outlines, std::size_t most,
                               float least_novelty_m) {
  if (outlines.empty()) return {};
  const Outline mean = mean_of(outlines);
  const auto from_mean = [&](const Outline& it) { return distance_m(it, mean); };
  std::size_t next = std::ranges::max_element(outlines, {}, from_mean) - outlines.begin();

  std::vector<Novel> taken;
  std::vector<float> nearest_m(outlines.size(), infinity);
  while (taken.size() < most && nearest_m[next] >= least_novelty_m) {
    taken.push_back({next, nearest_m[next]});
    for (std::size_t i = 0; i < outlines.size(); ++i) {
      nearest_m[i] = std::min(nearest_m[i], distance_m(outlines[i], outlines[next]));
    }
    next = std::ranges::max_element(nearest_m) - nearest_m.begin();
  }
  return taken;
}

}  // namespace ossa::corpus

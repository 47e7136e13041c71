#include <fmt/format.h>

#include "ossa/base/parallel.h"
#include "ossa/rig/fit/digits.h"
#include "ossa/rig/fit/joints.h"

namespace ossa::fitting {
namespace {

/// More than this many are fur or a fringe.
constexpr std::size_t most_digits = 8;

/// Three joints and the tip.
using FingerPoints = std::array<Vec3, 4>;

/// The knuckle lies in the palm, behind the web by a quarter of the finger that shows.
FingerPoints finger_points(const Digit& digit, Vec3 wrist) {
  const Line& free = digit.line;
  const Vec3 web = free.at(0);
  const float whole = distance(web, wrist) + free.length();
  const float knuckle =
      std::clamp(distance(web, wrist) - 0.3f * free.length(), 0.45f * whole, 0.62f * whole);
  const float behind = distance(web, wrist) - knuckle;
  // A mitten parts from its thumb well before its knuckles.
  std::vector<Vec3> points = free.spaced(std::max(-behind / free.length(), 0.0f), 1, 12);
  if (behind > 0)
    points.insert(points.begin(),
                  web + behind * unit(unit(web - free.at(0.5f)) + unit(wrist - web)));
  const Line line(std::move(points));
  return {line.at(0), line.at(0.44f), line.at(0.73f), line.at(1)};
}

/// A thumb's first bone is all within the palm.
FingerPoints thumb_points(const Digit& digit, Vec3 wrist) {
  std::vector<Vec3> points = digit.line.points();
  points.insert(points.begin(), mix(wrist, points[0], 0.35f));
  const Line line(std::move(points));
  return {line.at(0), line.at(0.4f), line.at(0.71f), line.at(1)};
}

/// The digit that starts and ends short of the others, or points away from them.
std::optional<Digit> take_thumb(std::vector<Digit>& digits, Vec3 wrist) {
  const auto reach = [&](const Digit& it) {
    return distance(it.line.at(0), wrist) + distance(it.line.at(1), wrist);
  };
  const auto [thin, thick] = std::ranges::minmax_element(digits, {}, &Digit::radius);
  const bool is_mitten = digits.size() == 2 && thick->radius > 1.5f * thin->radius;
  const auto thumb = is_mitten ? thin : std::ranges::min_element(digits, {}, reach);
  float others = 0;
  for (const Digit& digit : digits)
    others += &digit == &*thumb ? 0 : reach(digit) / (digits.size() - 1);
  const auto way = [](const Digit& it) { return it.line.at(1) - it.line.at(0); };
  const auto is_parallel = [&](const Digit& it) {
    return &it != &*thumb && angle_between(way(it), way(*thumb)) < radians(30);
  };
  if (!is_mitten && digits.size() < 5 && reach(*thumb) > 0.88f * others &&
      std::ranges::any_of(digits, is_parallel))
    return std::nullopt;
  Digit taken = std::move(*thumb);
  digits.erase(thumb);
  return taken;
}

void place_digits(const Subject& subject, Side side, std::vector<Digit> digits, BodyFit& fit) {
  const Role hand = on(side, Role::left_hand);
  const Vec3 wrist = *fit.joints[hand];
  if (digits.size() < 2 || digits.size() > most_digits) return;
  const auto place = [&](Finger finger, const FingerPoints& points) {
    for (int bone = 0; bone < 3; ++bone)
      subject.place(fit, finger_role(side, finger, bone), points[bone]);
    fit.tips[finger_role(side, finger, 2)] = points[3];
  };
  const std::optional<Digit> thumb = take_thumb(digits, wrist);
  if (thumb) place(Finger::thumb, thumb_points(*thumb, wrist));

  // The index finger is next to the thumb, or else in front.
  Vec3 middle(0);
  for (const Digit& digit : digits) middle += digit.line.at(0.3f) / float(digits.size());
  const Vec3 across =
      reject(thumb ? thumb->line.at(0.3f) - middle : axis_z + 0.5f * axis_y, unit(middle - wrist));
  const auto outermost = std::ranges::max(
      digits, {}, [&](const Digit& it) { return distance(it.line.at(0.3f), middle); });
  Vec3 row = reject(outermost.line.at(0.3f) - middle, unit(middle - wrist));
  if (dot(row, across) < 0) row = -row;
  std::ranges::stable_sort(digits, std::greater(),
                           [&](const Digit& it) { return dot(it.line.at(0.3f), row); });
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const FingerPoints points = finger_points(digits[i], wrist);
    if (i + 1 < all_fingers.size()) {
      place(all_fingers[i + 1], points);
    } else {
      fit.chains.push_back({fmt::format("finger{}", i + 2), hand, {points.begin(), points.end()}});
    }
  }
}

}  // namespace

void place_fingers(const Subject& subject, BodyFit& fit) {
  std::array<std::vector<Digit>, 2> digits;
  parallel_for(digits.size(), [&](std::size_t i) {
    const Role hand = on(both_sides[i], Role::left_hand);
    digits[i] = find_digits(subject.soup, *fit.joints[hand], *fit.tips[hand]);
  });
  for (std::size_t i = 0; i < digits.size(); ++i) {
    place_digits(subject, both_sides[i], std::move(digits[i]), fit);
  }
}

}  // namespace ossa::fitting

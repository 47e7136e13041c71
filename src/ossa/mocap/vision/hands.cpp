#include "ossa/mocap/vision/hands.h"

#include <utility>

#include "ossa/mocap/vision/models.h"

namespace ossa::mocap {
namespace {

constexpr int input_size = 224;
constexpr float hand_length_m = 0.19f;
/// In a shorter hand a finger is two pixels wide, and the model makes its pose up.
constexpr float least_hand_pixels = 24;

const Landmark& mark_on(const Figure& figure, Side side, Mark left) {
  return figure[side == Side::left ? left : opposite(left)];
}

/// The body's knuckles are too rough to give a size, which comes from the body's scale.
Region region_from_body(const Figure& figure, Side side, float hand_pixels) {
  const auto at = [&](Mark left) { return mark_on(figure, side, left).pixel; };
  const Vec2 wrist = at(Mark::left_wrist);
  const Vec2 knuckles = (2.0f * at(Mark::left_index) + at(Mark::left_pinky)) / 3.0f;
  const Vec2 along = knuckles - wrist;
  return {knuckles, std::clamp(4 * length(along), 1.7f * hand_pixels, 3 * hand_pixels),
          angle_of(along + 0.1f * (wrist - at(Mark::left_elbow)))};
}

/// Twice the box around the palm and the fingers' first bones, as the model was trained.
Region region_from_hand(const HandSighting& hand) {
  const auto at = [&](int mark) { return hand.marks[mark].pixel; };
  const float angle = angle_of((at(5) + at(13)) / 4.0f + at(9) / 2.0f - at(0));
  Vec2 low(infinity), high(-infinity);
  for (const int mark : {0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18}) {
    low = min(low, turned(at(mark), -angle));
    high = max(high, turned(at(mark), -angle));
  }
  const Vec2 size = high - low;
  return {turned((low + high) / 2.0f - Vec2(0, 0.1f * size.y), angle),
          std::max({2 * size.x, 2 * size.y, 1.0f}), angle};
}

/// Its confidence is halved or worse if the model takes it for the other hand, whose depth would be
/// the reverse.
HandSighting read_hand(Network& network, const Picture& picture, const Region& region, Side side) {
  crop(picture, region, input_size, {}, network.input());
  network.run();
  const float rightness = network.output(2)[0];
  HandSighting hand;
  hand.confidence =
      network.output(1)[0] * ease(0.2f, 0.7f, side == Side::right ? rightness : 1 - rightness);
  for (int i = 0; i < hand_mark_count; ++i) {
    const auto in_crop = network.output(0).subspan(3 * i, 2);
    hand.marks[i] = {region.place({in_crop[0], in_crop[1]}, input_size),
                     region.orient(network.output(3).subspan(3 * i, 3))};
  }
  return hand;
}

}  // namespace

HandTracker::HandTracker(int patience)
    : network_(make_network(PoseModel::hand)), patience_(patience) {}

std::array<std::optional<HandSighting>, 2> HandTracker::read(const Picture& picture,
                                                             const Figure& figure) {
  return {follow(picture, figure, Side::left), follow(picture, figure, Side::right)};
}

std::optional<HandSighting> HandTracker::follow(const Picture& picture, const Figure& figure,
                                                Side side) {
  Hand& state = hands_[static_cast<int>(side)];
  const std::optional<Region> last = std::exchange(state.region, std::nullopt);
  const Landmark& wrist = mark_on(figure, side, Mark::left_wrist);
  const float hand_pixels = hand_length_m * pixels_per_metre(figure);
  if (hand_pixels < least_hand_pixels || wrist.confidence < 0.2f) return std::nullopt;
  if (!last && --state.wait > 0) return std::nullopt;

  const Region region = last ? Region{wrist.pixel + last->centre, last->side, last->angle}
                             : region_from_body(figure, side, hand_pixels);
  HandSighting hand = read_hand(network_, picture, region, side);
  if (!last && hand.confidence > 0.3f)
    hand = read_hand(network_, picture, region_from_hand(hand), side);

  const Region fitted = region_from_hand(hand);
  const bool is_attached = distance(hand.marks[0].pixel, wrist.pixel) < 0.6f * hand_pixels;
  const bool is_sized = fitted.side > 0.6f * hand_pixels && fitted.side < 4 * hand_pixels;
  if (hand.confidence < 0.5f || !is_attached || !is_sized) {
    state.wait = last ? 0 : patience_;
    return std::nullopt;
  }
  state.region = {fitted.centre - wrist.pixel, fitted.side, fitted.angle};
  hand.confidence *=
      std::lerp(0.5f, 1.0f, ease(least_hand_pixels, 2.5f * least_hand_pixels, hand_pixels));
  for (Landmark& mark : hand.marks) mark.confidence = hand.confidence;
  return hand;
}

}  // namespace ossa::mocap

#pragma once

#include "ossa/mocap/vision/body.h"

namespace ossa::mocap {

/// Reads both hands of one person, picture after picture.
class HandTracker {
 public:
  /// A hand that is not found is looked for again after `patience` pictures.
  explicit HandTracker(int patience);

  /// By `Side`. A hand that is too small, hidden or taken for the other is left out.
  std::array<std::optional<HandSighting>, 2> read(const Picture& picture, const Figure& figure);

 private:
  struct Hand {
    std::optional<Region> region;  ///< Of the last sighting, with its centre relative to the wrist.
    int wait = 0;
  };

  std::optional<HandSighting> follow(const Picture& picture, const Figure& figure, Side side);

  Network network_;
  int patience_;
  std::array<Hand, 2> hands_;
};

}  // namespace ossa::mocap

#pragma once

#include <initializer_list>
#include <vector>

#include "ossa/model/clip.h"

namespace ossa {

// Periodic signals. A phase counts whole periods, and may have any value.

/// A cosine that is 1 at phase `peak`.
inline float wave(float phase, float peak = 0) { return std::cos(2 * pi * (phase - peak)); }

/// A smooth periodic curve through keys, drawn as an animator would: it never overshoots, so it
/// turns at its extreme keys and is exactly flat between two equal ones.
class Cycle {
 public:
  struct Key {
    float phase;  ///< Ascending, within one period.
    float value;
  };

  Cycle(std::initializer_list<Key> keys) : Cycle(1, keys) {}
  /// With a period in seconds, keys and phases are in seconds too.
  Cycle(float period, const std::vector<Key>& keys);

  float operator()(float phase) const;

 private:
  float period_;
  Curve curve_;
};

}  // namespace ossa

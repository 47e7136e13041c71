#pragma once

#include <optional>
#include <span>

namespace ossa::mocap {

/// When the recording `other` began, in seconds after `first`. None unless one lag stands out: not
/// for silence, a steady hum, a loop or two unrelated sounds.
std::optional<float> match_sounds(std::span<const float> first, std::span<const float> other,
                                  int samples_per_s);

}  // namespace ossa::mocap

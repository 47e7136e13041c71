#pragma once

#include <cstdint>

namespace ossa::perform {

/// How far the eyelids are closed, from 0 to 1. Blinks come at uneven intervals, about 17 a minute,
/// and now and then in pairs. Each seed has its own, and no state is kept.
float blink_at(std::uint64_t seed, double time_s);

}  // namespace ossa::perform

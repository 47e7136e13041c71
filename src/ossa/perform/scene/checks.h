#pragma once

#include "ossa/check/result.h"
#include "ossa/perform/scene/recording.h"

namespace ossa::perform {

// Each check gives one place for each recording that it could judge, named as its clip.

/// Fails a speaker whose mouth moves for half a second in which nothing below the neck does.
CheckResult check_frozen_speakers(std::span<const Recording> recordings);

/// The mean speed over the ground of the stillest part of each planted foot, from the final poses.
CheckResult check_planted_feet(std::span<const Recording> recordings);

/// The pops and jumps that `ossa check` would find in each recording.
CheckResult check_pops(std::span<const Recording> recordings);

}  // namespace ossa::perform

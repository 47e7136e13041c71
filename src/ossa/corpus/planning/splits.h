#pragma once

#include "ossa/corpus/plan.h"
#include "ossa/corpus/planning/poses.h"

namespace ossa::corpus {

/// For train, validation and test; they sum to 1.
using SplitShares = std::array<float, split_names.size()>;
inline constexpr SplitShares usual_split{0.8f, 0.1f, 0.1f};
inline constexpr SplitShares all_to_train{1, 0, 0};

/// "80,10,10", in any unit. Train may not be empty.
SplitShares parse_split_shares(std::string_view text);

/// The split of an identity or a photograph. Any run of consecutive ids has nearly the shares.
Split split_of(std::size_t id, const SplitShares& shares);

/// Gives each of the plan's poses a split. A file stays whole unless there are too few files; a
/// clip always does, with any other copy of its take. Returns false, and puts all in train, if
/// there are fewer takes than splits.
bool split_poses(Plan& plan, std::span<const ClipPoses> clips, const SplitShares& shares);

}  // namespace ossa::corpus

#pragma once

#include <fmt/format.h>

#include "ossa/check/result.h"

namespace ossa::corpus {

// clang-format off
enum class Check {
  schema, references, ranges, distributions, duplicates, splits, units, skeleton, twist, dressed,
  poses, floor, penetration, framing, licences, sample,
};
inline constexpr std::array<std::string_view, 16> check_names{
  "schema", "references", "ranges", "distributions", "duplicates", "splits", "units", "skeleton",
  "twist", "dressed", "poses", "floor", "penetration", "framing", "licences", "sample",
};
// clang-format on

/// One thing that a check measures. More is worse.
struct Measure {
  Check check;
  std::string_view kind;
  std::string_view remedy;
  std::string_view unit = {};
  float limit = 0;
  Status above = Status::fail;

  /// The same, but a value above the limit only warns if `is_lenient`.
  constexpr Measure warning_if(bool is_lenient) const {
    return {check, kind, remedy, unit, limit, is_lenient ? Status::warn : above};
  }
};

/// What the checks have found. It holds the worst of the values that pass and the first faults, so
/// its size does not grow with the plan's.
class Findings {
 public:
  /// The text is made only if the value is kept. A NaN is left to the check of ranges.
  template <class... Args>
  void note(const Measure& measure, float value, fmt::format_string<Args...> what, Args&&... args) {
    if (Place* place = keep(measure, value))
      place->what = fmt::format(what, std::forward<Args>(args)...);
  }

  /// For what either holds or does not.
  template <class... Args>
  void require(const Measure& measure, bool holds, fmt::format_string<Args...> otherwise,
               Args&&... args) {
    if (!holds) note(measure, 1, otherwise, std::forward<Args>(args)...);
  }

  /// A check that has looked at nothing stays unchecked.
  void looked_at(Check check, std::size_t count = 1) { tally(check).samples += count; }

  void add(const Findings& later);
  std::vector<CheckResult> results() const;

 private:
  struct Tally {
    std::size_t samples = 0;
    std::size_t fault_count = 0;
    std::vector<Place> failures;
    std::vector<Place> warnings;
    std::vector<Place> nearest;  ///< For each kind of measure, the worst value that passes.
  };

  Tally& tally(Check check) { return tallies_[static_cast<int>(check)]; }
  Place* keep(const Measure& measure, float value);

  std::array<Tally, check_names.size()> tallies_;
};

}  // namespace ossa::corpus

#include "ossa/check/baseline.h"

namespace ossa {
namespace {

/// Two good rigs of one build differ by about this share of a measure.
constexpr float play = 0.1f;
/// Worse than the baseline by this share of the limit is a regression, even under the limit.
constexpr float regression = 0.25f;

void judge(Place& place, float trusted) {
  const float allowed = (1 + play) * trusted;
  if (place.value <= allowed) {
    place.status = Status::pass;
  } else if (place.value > allowed + regression * place.limit) {
    place.status = std::max(place.status, Status::warn);
  }
  if (place.limit > 0) place.what += fmt::format(", against {:.3g} in the baseline", trusted);
  place.limit = std::max(place.limit, allowed);
}

}  // namespace

bool apply_baseline(std::span<CheckResult> results, std::span<const BaselineValue> baseline) {
  using Key = std::tuple<std::string_view, std::string_view, std::string_view>;
  std::map<Key, float> trusted;
  for (const BaselineValue& it : baseline)
    trusted.emplace(Key(it.check, it.clip, it.kind), it.value);
  bool matched = false;
  for (CheckResult& result : results) {
    for (Place& place : result.places) {
      const auto found = trusted.find(Key(result.name, place.clip, place.kind));
      if (!place.time_s || found == trusted.end()) continue;
      judge(place, found->second);
      matched = true;
    }
    conclude(result);
  }
  return matched;
}

}  // namespace ossa

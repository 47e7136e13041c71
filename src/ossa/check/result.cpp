#include "ossa/check/result.h"

#include "ossa/base/text.h"

namespace ossa {
namespace {

/// Measures in different units compare by how far they go toward their limits. A fault of which
/// none is allowed comes first, since it tends to cause the others.
std::tuple<Status, bool, float> concern(const Place& place) {
  return {place.status, place.limit == 0 && place.value > 0,
          place.limit > 0 ? place.value / place.limit : place.value};
}

}  // namespace

void conclude(CheckResult& result) {
  std::ranges::stable_sort(result.places, std::greater(), concern);
  for (ClipResult& clip : result.clips) {
    const auto worst = std::ranges::find(result.places, clip.clip_index, &Place::clip_index);
    if (worst == result.places.end()) continue;
    clip.status = worst->status;
    clip.value = worst->value;
  }
  if (result.samples == 0) return;
  result.status = Status::pass;
  if (result.places.empty()) return;

  const Place& worst = result.places.front();
  const bool is_fault = worst.status >= Status::warn;
  result.status = worst.status;
  result.value = worst.value;
  result.limit = worst.limit;
  result.unit = worst.unit;
  result.summary = (is_fault ? "" : "at worst, ") + describe_place(worst);
  result.cause = is_fault ? worst.cause : "";
  result.remedy = is_fault ? worst.remedy : "";
}

Status worst_status(std::span<const CheckResult> results) {
  Status worst = Status::unchecked;
  for (const CheckResult& result : results) worst = std::max(worst, result.status);
  return worst;
}

std::string describe_place(const Place& place) {
  std::vector<std::string> where;
  if (!place.shape.empty()) where.push_back(place.morph);
  if (place.time_s) {
    where.push_back(fmt::format("{} at {:.2f} s", place.clip.empty() ? "unnamed clip" : place.clip,
                                *place.time_s));
  }
  if (!place.joint.empty() && place.what.find(place.joint) == std::string::npos) {
    where.push_back(place.joint);
  }
  return where.empty() ? place.what : fmt::format("{} ({})", place.what, join(where));
}

}  // namespace ossa

#include "ossa/corpus/audit/findings.h"

namespace ossa::corpus {
namespace {

constexpr std::size_t most_faults = 1000;

/// The place for a fault, unless there are enough.
Place* room_in(std::vector<Place>& faults) {
  return faults.size() < most_faults ? &faults.emplace_back() : nullptr;
}

/// The place for a value that passes, if it is the worst of its kind so far.
Place* room_in(std::vector<Place>& nearest, std::string_view kind, float value) {
  const auto known = std::ranges::find(nearest, kind, &Place::kind);
  if (known == nearest.end()) return &nearest.emplace_back();
  return value > known->value ? &*known : nullptr;
}

}  // namespace

Place* Findings::keep(const Measure& measure, float value) {
  if (std::isnan(value)) return nullptr;
  Tally& own = tally(measure.check);
  const Status status = value > measure.limit ? measure.above : Status::pass;
  own.fault_count += status != Status::pass;
  Place* place = status == Status::pass   ? room_in(own.nearest, measure.kind, value)
                 : status == Status::warn ? room_in(own.warnings)
                                          : room_in(own.failures);
  if (place == nullptr) return nullptr;
  *place = {.value = value,
            .kind = std::string(measure.kind),
            .status = status,
            .limit = measure.limit,
            .unit = std::string(measure.unit),
            .remedy = std::string(measure.remedy)};
  return place;
}

void Findings::add(const Findings& later) {
  const auto put = [](Place* room, const Place& place) {
    if (room != nullptr) *room = place;
  };
  for (std::size_t c = 0; c < tallies_.size(); ++c) {
    Tally& own = tallies_[c];
    const Tally& other = later.tallies_[c];
    own.samples += other.samples;
    own.fault_count += other.fault_count;
    for (const Place& it : other.failures) put(room_in(own.failures), it);
    for (const Place& it : other.warnings) put(room_in(own.warnings), it);
    for (const Place& it : other.nearest) put(room_in(own.nearest, it.kind, it.value), it);
  }
}

std::vector<CheckResult> Findings::results() const {
  std::vector<CheckResult> results;
  for (const Tally& own : tallies_) {
    CheckResult result{.name = std::string(check_names[results.size()]),
                       .samples = std::max(own.samples, own.fault_count)};
    result.summary = result.samples == 0 ? "there was nothing that it could look at"
                                         : fmt::format("no fault among {}", own.samples);
    for (const auto* places : {&own.failures, &own.warnings, &own.nearest})
      result.places.insert(result.places.end(), places->begin(), places->end());
    conclude(result);
    // Its one place is a statement, and not the worst of many.
    if (result.name == "sample" && !result.places.empty())
      result.summary = result.places.front().what;
    if (own.fault_count > 1) result.summary += fmt::format(" (and {} more)", own.fault_count - 1);
    results.push_back(std::move(result));
  }
  return results;
}

}  // namespace ossa::corpus

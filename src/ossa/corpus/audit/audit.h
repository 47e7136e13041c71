#pragma once

#include "ossa/check/result.h"
#include "ossa/corpus/people/template.h"
#include "ossa/corpus/plan.h"

namespace ossa::corpus {

struct AuditOptions {
  std::optional<int> sample;  ///< How many identities to decode; by default all.
  double confidence = 0.95;
  /// Fail unless defects of this rate, in identities per million, would have been found.
  std::optional<double> certify_ppm;
};

struct AuditReport {
  std::vector<CheckResult> checks;  ///< Always all of them, in one order.
  std::size_t identities = 0;
  std::size_t decoded = 0;
  double confidence = 1;
  double detectable_ppm = 0;  ///< The smallest rate of defects that would have been found.
  // Summed over threads.
  double identities_s = 0;
  double poses_s = 0;

  bool passed() const { return worst_status(checks) != Status::fail; }
};

/// Takes any tables, however broken. After broken references, the rest is unchecked.
AuditReport audit_plan(const Plan& plan, const Template& body, const AuditOptions& options = {});

/// The same for the tables in a folder, which fail the audit if they cannot be read.
AuditReport audit_folder(const Path& folder, const Template& body,
                         const AuditOptions& options = {});

/// The fewest defects among `population` of which a random sample holds at least one, with that
/// confidence. It is exact, by the hypergeometric distribution.
std::size_t fewest_detectable(std::size_t population, std::size_t sample, double confidence);

/// A boundary between two stages, where a unit or an axis may be lost.
struct Interface {
  std::string_view name;
  std::string_view risk;
  std::vector<std::string_view> checks;  ///< Of the audit; none if it is unchecked.
  std::string_view otherwise;            ///< What to do about one that is unchecked.
};
std::vector<Interface> all_interfaces();

}  // namespace ossa::corpus

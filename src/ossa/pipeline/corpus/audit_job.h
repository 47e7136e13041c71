#pragma once

#include "ossa/corpus/audit/audit.h"

namespace ossa::corpus {

/// Audits the plan in a folder, and leaves the verdict in its audit.json, for `audit_state`.
AuditReport audit_and_record(const Path& folder, const Template& body, const AuditOptions& options);

/// What was decoded, and the defect rate that that could find, as a JSON object.
std::string sample_json(const AuditReport& report);

/// The worst status of its checks in a report. Without a report, "covered" or "unchecked".
std::string_view status_of(const Interface& boundary, const AuditReport* report);
std::string interfaces_json(const AuditReport* report);

}  // namespace ossa::corpus

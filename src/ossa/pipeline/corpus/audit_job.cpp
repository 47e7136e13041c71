#include "ossa/pipeline/corpus/audit_job.h"

#include <nlohmann/json.hpp>

#include "ossa/base/version.h"
#include "ossa/pipeline/check_json.h"

namespace ossa::corpus {
namespace {

using Json = nlohmann::ordered_json;

constexpr int record_version = 1;

}  // namespace

AuditReport audit_and_record(const Path& folder, const Template& body,
                             const AuditOptions& options) {
  // Taken first, so that a table that changes during the audit makes the record stale.
  const std::string digest = plan_digest(folder);
  AuditReport report = audit_folder(folder, body, options);
  Json record{{"version", record_version},
              {"ossa", version()},
              {"plan_digest", digest},
              {"passed", report.passed()}};
  record.update(Json::parse(sample_json(report)));
  record.update(Json::parse(checks_json(report.checks, false)));
  write_file(audit_path(folder), record.dump(2) + "\n");
  return report;
}

std::string sample_json(const AuditReport& report) {
  return Json{{"identities", report.identities},
              {"decoded", report.decoded},
              {"confidence", report.confidence},
              {"detectable_ppm", report.decoded == 0 ? Json() : Json(report.detectable_ppm)}}
      .dump();
}

std::string_view status_of(const Interface& boundary, const AuditReport* report) {
  if (report == nullptr && !boundary.checks.empty()) return "covered";
  Status worst = Status::unchecked;
  for (const std::string_view name : boundary.checks)
    worst = std::max(worst, find_result(report->checks, name)->status);
  return status_name(worst);
}

std::string interfaces_json(const AuditReport* report) {
  Json list = Json::array();
  for (const Interface& boundary : all_interfaces()) {
    list.push_back({{"name", boundary.name},
                    {"risk", boundary.risk},
                    {"checks", boundary.checks},
                    {"status", status_of(boundary, report)},
                    {"otherwise", boundary.otherwise.empty() ? Json() : Json(boundary.otherwise)}});
  }
  return Json{{"interfaces", list}}.dump();
}

}  // namespace ossa::corpus

#include <nlohmann/json.hpp>

#include "ossa/corpus/plan.h"

namespace ossa::corpus {

AuditState audit_state(const Path& folder) {
  if (std::error_code unseen; !is_regular_file(audit_path(folder), unseen))
    return AuditState::missing;
  nlohmann::json record = nlohmann::json::parse(read_file(audit_path(folder)), nullptr, false);
  if (!record.is_object() || record["plan_digest"] != plan_digest(folder)) return AuditState::stale;
  return record["passed"] == true ? AuditState::passed : AuditState::failed;
}

}  // namespace ossa::corpus

#pragma once

#include "ossa/corpus/audit/findings.h"
#include "ossa/corpus/plan.h"

// The checks that read the tables alone. Each takes a plan whose references hold.
namespace ossa::corpus {

inline constexpr std::string_view plan_again = "mend the row, or plan again";

/// Its people were estimated from photographs. They are what they are: nothing was drawn from a
/// distribution, and a poor estimate only warns.
inline bool is_imported(const Plan& plan) {
  return std::ranges::count(plan.sources, SourceKind::model, &SourceRow::kind) > 0;
}

void check_ranges(const Plan& plan, Findings& findings);
void check_distributions(const Plan& plan, Findings& findings);
void check_duplicates(const Plan& plan, Findings& findings);
void check_splits(const Plan& plan, Findings& findings);
void check_licences(const Plan& plan, Findings& findings);

/// What the name or address of a licence says of training a model for any use.
Training training_under(std::string_view licence);

}  // namespace ossa::corpus

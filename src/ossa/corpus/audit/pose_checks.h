#pragma once

#include "ossa/corpus/audit/findings.h"
#include "ossa/corpus/people/gauge.h"
#include "ossa/corpus/plan.h"

namespace ossa::corpus {

/// Each pose on the template: its joints' ranges, and its units and axes.
void check_poses(const Plan& plan, const Measured& template_body, Findings& findings);

/// One person on their own body: the floor, self-penetration and, for a subject, each camera's
/// frame. Returns their bounds.
Bounds check_person(const Plan& plan, const PersonRow& person, const Measured& body,
                    Findings& findings);

/// That people do not stand in each other, nor cameras in them. `bounds` has one for each person,
/// which is empty if they were not decoded.
void check_crowds(const Plan& plan, std::span<const Bounds> bounds, Findings& findings);

}  // namespace ossa::corpus

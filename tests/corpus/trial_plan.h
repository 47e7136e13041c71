#pragma once

#include "ossa/pipeline/corpus/plan_job.h"
#include "support/mannequin_anny.h"

namespace ossa::corpus {

inline const Template& trial_body() {
  static const Template body = make_template(mannequin_anny());
  return body;
}

inline PlanJob trial_job() {
  return {.seed = 1,
          .motion = {{"builtin:walk", "builtin:run", "builtin:idle", "builtin:point"}},
          .settings = {.scenes = 100, .views = 2, .people = {1, 3}}};
}

/// Made once, of the mannequin in the built-in clips.
inline const Plan& trial_plan() {
  static const Plan plan = [] {
    Warnings warnings;
    return plan_corpus(trial_body(), trial_job(), warnings).plan;
  }();
  return plan;
}

}  // namespace ossa::corpus

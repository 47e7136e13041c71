#pragma once

#include "ossa/corpus/planning/planner.h"
#include "ossa/pipeline/corpus/motions.h"

namespace ossa::corpus {

struct PlanJob {
  std::uint64_t seed = 0;
  MotionOptions motion;
  std::vector<std::string> gear;
  std::vector<std::string> backgrounds;  ///< Pictures, and folders of them.
  Path declarations;                     ///< A sources.toml besides those that are found.
  PlanSettings settings;
};

struct PlanReport {
  Plan plan;
  int frames = 0;  ///< That the poses were chosen from.
  int unfit_frames = 0;
  std::vector<std::string> failures;
};

/// Writes nothing; see `write_plan`.
PlanReport plan_corpus(const Template& body, const PlanJob& job, Warnings& warnings);

/// The rows of each table, and of each split, as a JSON object and as lines for a person.
std::string counts_json(const Plan& plan);
std::vector<std::string> describe_plan(const Plan& plan);

}  // namespace ossa::corpus

#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/base/file.h"
#include "ossa/pipeline/delivery/change.h"
#include "ossa/report/page.h"

namespace ossa::projects {

enum class StepState {
  ran,
  cached,
  // Of generators alone.
  stale,           ///< Its art was made from other inputs, and is used as it is.
  needs_generate,  ///< Its art is missing.
  needs_approval,
  blocked,  ///< By one of the last two, before it.
};

inline constexpr std::array<std::string_view, 6> step_state_names{
    "ran", "cached", "stale", "needs_generate", "needs_approval", "blocked"};

/// All that came of one step. It is the same whether the step ran or was found in the cache.
struct Step {
  std::string name;  ///< "clips", "fit:coat".
  StepState state = StepState::ran;
  float seconds = 0;

  std::map<std::string, std::string> inputs;  ///< The digest of each file or folder that it read.
  std::vector<OutputFile> products;           ///< For later steps.
  std::map<std::string, std::string> facts;   ///< For later steps.
  std::string digest;                         ///< Of the products and facts.
  std::vector<OutputFile> outputs;            ///< For the user; relative to the output folder.

  Warnings warnings;
  std::vector<std::string> failures;
  Changes changes;
  std::vector<html::Section> sections;
  // Of a step that checks.
  Status status = Status::unchecked;
  std::string verdict;
  std::string checks;  ///< As `checks_json` gives them.

  void note_inputs(std::span<const Path> files) {
    for (const Path& file : files) inputs.try_emplace(to_string(file.lexically_normal()));
  }
};

}  // namespace ossa::projects

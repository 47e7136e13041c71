#pragma once

#include "ossa/corpus/shoot/shot.h"

namespace ossa::corpus {

/// The checks of `corpus verify`. The first three are of files, and the rest of what they hold.
enum class Proof { plan, counts, hashes, cameras, bodies, reprojection, masks, depth, normals };

struct ProofRule {
  std::string_view name;
  float limit;  ///< A greater value fails.
  std::string_view unit;
};

inline constexpr std::array<ProofRule, 9> proof_rules{{{"plan", 0, "faults"},
                                                       {"counts", 0, "faults"},
                                                       {"hashes", 0, "faults"},
                                                       {"cameras", 0.01f, "px"},
                                                       {"bodies", 0.1f, "mm"},
                                                       {"reprojection", 0.01f, "px"},
                                                       {"masks", 25, "%"},
                                                       {"depth", 25, "%"},
                                                       {"normals", 25, "%"}}};

struct Finding {
  Proof proof;
  float value = 0;  ///< Infinite for what is simply wrong.
  std::string what;
};

/// Measures a shot against itself and against the plan, whose image and people it must have.
std::vector<Finding> measure_shot(const Plan& plan, const Shot& shot);

}  // namespace ossa::corpus

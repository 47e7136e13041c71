#pragma once

#include "ossa/corpus/planning/splits.h"

namespace ossa::corpus {

struct ImportJob {
  Path estimates;
  Path images;        ///< The folder that their paths start from; by default the estimates' own.
  Path declarations;  ///< A sources.toml besides those that are found.
  SplitShares split_shares = usual_split;
};

/// Writes nothing; see `write_plan`. A photograph that is not there needs its size stated.
Plan import_corpus(const Template& body, const ImportJob& job, Warnings& warnings);

}  // namespace ossa::corpus

#pragma once

#include "cli/command.h"
#include "ossa/pipeline/prediction.h"

namespace ossa::cli {

/// --prediction, --predictor and --predictor-timeout.
void add_prediction_flags(Command& command, PredictionOptions& options);

}  // namespace ossa::cli

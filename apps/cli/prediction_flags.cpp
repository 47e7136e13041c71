#include "cli/prediction_flags.h"

#include "ossa/base/parse.h"

namespace ossa::cli {

void add_prediction_flags(Command& command, PredictionOptions& options) {
  command.option("--prediction", "FILE.npz",
                 "Take a learned rigger's result: joints, parents and, if it has them, weights, "
                 "names and points",
                 into(options.file));
  command.option("--predictor", "COMMAND",
                 "Run a learned rigger as COMMAND IN.npz OUT.npz, or with those at {input} and "
                 "{output}. IN has vertices and faces; OUT is as for --prediction",
                 [&options](const std::string& text) { options.command = text; });
  command.option("--predictor-timeout", "SECONDS",
                 "Stop the predictor after this long (default: 600)",
                 parsed(options.time_limit_s,
                        [](std::string_view text) { return parse_number(text, 0.01f, 1e6f); }));
}

}  // namespace ossa::cli

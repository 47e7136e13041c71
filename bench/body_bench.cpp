// Times ANNY's model on one thread, for stage_body.py. It needs the asset.

#include <benchmark/benchmark.h>

#include "ossa/pipeline/body.h"

namespace ossa {
namespace {

/// Skips the benchmark if the asset is missing.
std::optional<anny::Model> model_for(benchmark::State& state) {
  state.counters["items"] = 1;
  try {
    return load_anny();
  } catch (const Error& error) {
    state.SkipWithError(error.what());
    return std::nullopt;
  }
}

void time_load(benchmark::State& state) {
  if (!model_for(state)) return;
  while (state.KeepRunning()) benchmark::DoNotOptimize(load_anny());
}

void time_identity(benchmark::State& state) {
  const std::optional<anny::Model> model = model_for(state);
  for (std::uint64_t seed = 0; model && state.KeepRunning(); ++seed) {
    benchmark::DoNotOptimize(evaluate(*model, anny::random_phenotype(seed)));
  }
}

BENCHMARK(time_load)->Name("body/load");
BENCHMARK(time_identity)->Name("body/identity");

}  // namespace
}  // namespace ossa

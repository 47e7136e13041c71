#pragma once

#include "ossa/pipeline/shooting/render.h"

namespace ossa {

/// The end of one try of a command.
struct ClusterEvent {
  std::size_t command = 0;
  std::string error;     ///< Empty if it succeeded.
  bool is_final = true;  ///< False if it is now being tried again.
};

/// Runs each command on some worker of a Dask cluster, through bindings/python/ossa/cluster.py.
/// A machine without Dask, or a scheduler that does not answer, is an Error.
void run_on_cluster(const ClusterOptions& options,
                    std::span<const std::vector<std::string>> commands,
                    const std::function<void(const ClusterEvent&)>& on_event);

}  // namespace ossa

#pragma once

#include <cstdint>
#include <vector>

#include "ossa/server/bench.h"
#include "ossa/server/pages.h"

namespace ossa::server {

/// All that the routes act on.
struct Workbench {
  Workbench(const ReadOptions& read, std::uint64_t limit) : bench(read), max_upload_bytes(limit) {}

  Bench bench;
  std::uint64_t max_upload_bytes;
  std::vector<Path> ledgers;
  Pages pages;
};

/// docs/workbench.md describes the routes. Any other path is a file of the page.
Reply answer(Workbench& workbench, const Request& request);

/// Tells the open pages how things now stand.
void publish_state(Workbench& workbench);

}  // namespace ossa::server

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ossa/formats/format.h"

namespace ossa::server {

struct ViewJob {
  std::vector<std::string> inputs;  ///< Models, `builtin:` names, drop folders and ledgers.
  ReadOptions read;
  // Corrections to start from, for the first model.
  Path map;
  Path hints;
  int port = 0;  ///< 0 for any that is free.
  int max_upload_mib = 256;
  bool open_browser = true;
};

struct View {
  std::string url;
  std::string token;
  int port = 0;
  std::function<void()> serve;  ///< Goes on until the process ends.
};

/// `ossa view`: reads the inputs and takes the port, so that whatever can be refused is refused
/// before the address is known.
View prepare_view(const ViewJob& job, Warnings& warnings);

}  // namespace ossa::server

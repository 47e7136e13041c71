#pragma once

#include <string>
#include <vector>

#include "ossa/base/file.h"

/// What the code that runs ffmpeg shares.
namespace ossa::ffmpeg {

using Words = std::vector<std::string>;

inline Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// So that ffmpeg takes no name for an option, an address or another protocol.
inline std::string as_file(const Path& path) { return "file:" + to_string(path); }

/// The arguments that open a file, and keep a playlist from reaching the network.
inline Words input_file(const Path& path) {
  return {"-protocol_whitelist", "file", "-i", as_file(path)};
}

}  // namespace ossa::ffmpeg

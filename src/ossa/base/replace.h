#pragma once

#include <string>
#include <string_view>

namespace ossa {

/// Returns whether there was any. `from` must not be empty.
inline bool replace_all(std::string& text, std::string_view from, std::string_view to) {
  bool found = false;
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
    found = true;
  }
  return found;
}

}  // namespace ossa

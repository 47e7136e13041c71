#pragma once

#include <string_view>
#include <vector>

#include "ossa/base/text.h"

namespace ossa {

/// The items of a list such as "a, b,c", trimmed. Empty ones are kept, so that they can be refused.
inline std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view item = text.substr(start, text.find(',', start) - start);
    start += item.size() + 1;
    items.push_back(trim(item));
  }
  return items;
}

}  // namespace ossa

#pragma once

#include <string>
#include <string_view>

namespace ossa {

/// White space and padding are skipped; any other stray character is an Error.
std::string decode_base64(std::string_view text);
/// On one line, with padding.
std::string encode_base64(std::string_view bytes);

}  // namespace ossa

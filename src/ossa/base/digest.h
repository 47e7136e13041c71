#pragma once

#include <string>
#include <string_view>

namespace ossa {

/// The 128-bit XXH3 hash, as 32 hexadecimal digits. It tells contents apart as fast as memory is
/// read, but is no defence against a forger: for that there is `sha256`.
std::string digest_of(std::string_view bytes);

}  // namespace ossa

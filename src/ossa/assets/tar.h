#pragma once

#include <string_view>

namespace ossa {

/// The content of the file with that name, of under 100 bytes, in an unpacked tar archive.
std::string_view tar_member(std::string_view archive, std::string_view name);

}  // namespace ossa

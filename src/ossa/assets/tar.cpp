#include "ossa/assets/tar.h"

#include <charconv>

#include "ossa/base/error.h"
#include "ossa/base/text.h"

namespace ossa {

std::string_view tar_member(std::string_view archive, std::string_view name) {
  constexpr std::size_t block = 512;
  while (archive.size() >= block && archive.front() != '\0') {
    const std::string_view title = archive.substr(0, 100), octal = trim(archive.substr(124, 12));
    archive.remove_prefix(block);
    std::size_t size = 0;
    const auto parsed = std::from_chars(octal.data(), octal.data() + octal.size(), size, 8);
    if (parsed.ec != std::errc() || size > archive.size()) fail("the archive is damaged");
    if (title.substr(0, title.find('\0')) == name) return archive.substr(0, size);
    archive.remove_prefix(std::min(archive.size(), (size + block - 1) / block * block));
  }
  fail("the archive lacks {}", name);
}

}  // namespace ossa

#include "ossa/base/terminal.h"

#include <array>
#include <cstdio>

#include <fmt/format.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "ossa/base/text.h"

namespace ossa {

bool user_agrees(std::string_view question) {
  if (isatty(fileno(stdin)) == 0 || isatty(fileno(stderr)) == 0) return false;
  fmt::print(stderr, "{} [y/N] ", question);
  std::array<char, 256> line{};
  if (std::fgets(line.data(), line.size(), stdin) == nullptr) return false;
  const std::string answer = lower_case(trim(line.data()));
  return answer == "y" || answer == "yes";
}

}  // namespace ossa

#pragma once

#include <string_view>

namespace ossa {

/// Asks on standard error and reads a line from standard input. False unless both are terminals and
/// the answer is "y" or "yes".
bool user_agrees(std::string_view question);

}  // namespace ossa

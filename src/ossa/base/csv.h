#pragma once

#include <string>
#include <string_view>

#include "ossa/base/text.h"

namespace ossa {

/// One field of a CSV file: quoted, and behind an apostrophe where a spreadsheet would take it for
/// a formula.
inline std::string csv_text(std::string_view text) {
  const std::string plain = printable(valid_utf8(text));
  std::string field = "\"";
  if (trim(plain).find_first_of("=+-@") == 0) field += '\'';
  for (const char c : plain) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

}  // namespace ossa

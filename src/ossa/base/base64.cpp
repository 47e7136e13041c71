#include "ossa/base/base64.h"

#include <array>
#include <cstdint>

#include "ossa/base/error.h"

namespace ossa {
namespace {

constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string decode_base64(std::string_view text) {
  static constexpr auto values = [] {
    std::array<signed char, 256> table{};
    table.fill(-1);
    for (int i = 0; i < 64; ++i) table[base64_digits[i]] = static_cast<signed char>(i);
    return table;
  }();
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3);
  std::uint32_t pending = 0;
  int bits = 0;
  for (const unsigned char c : text) {
    if (c == '=' || c <= ' ') continue;
    if (values[c] < 0) fail("its embedded data is not base64");
    pending = pending << 6 | values[c];
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes += static_cast<char>(pending >> bits);
  }
  return bytes;
}

std::string encode_base64(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 4);
  std::uint32_t pending = 0;
  int bits = 0;
  for (const unsigned char c : bytes) {
    pending = pending << 8 | c;
    for (bits += 8; bits >= 6; bits -= 6) text += base64_digits[pending >> (bits - 6) & 63];
  }
  if (bits > 0) text += base64_digits[pending << (6 - bits) & 63];
  return text.append((4 - text.size() % 4) % 4, '=');
}

}  // namespace ossa

#include <fmt/ranges.h>
#include <glm/gtc/packing.hpp>

#include "ossa/base/bytes.h"
#include "ossa/base/error.h"
#include "ossa/base/text.h"
#include "ossa/formats/npz/header.h"
#include "ossa/formats/npz/npz.h"

namespace ossa {
namespace {

using npy::Header;

float load_real(const Header& header, const char* item) {
  if (header.item_bytes == 2)
    return glm::unpackHalf1x16(load_number<std::uint16_t>(item, header.order));
  if (header.item_bytes == 4) return load_number<float>(item, header.order);
  const double wide = load_number<double>(item, header.order);
  return std::abs(wide) > std::numeric_limits<float>::max() ? wide * HUGE_VAL : wide;
}

template <class Signed>
std::int64_t load_as(const Header& header, const char* item) {
  if (header.kind == 'i') return load_number<Signed>(item, header.order);
  return load_number<std::make_unsigned_t<Signed>>(item, header.order);
}

std::int64_t load_integer(const Header& header, const char* item) {
  switch (header.item_bytes) {
    case 1:
      return load_as<std::int8_t>(header, item);
    case 2:
      return load_as<std::int16_t>(header, item);
    case 4:
      return load_as<std::int32_t>(header, item);
    default:
      return load_as<std::int64_t>(header, item);
  }
}

/// Text is padded with zeros. Type U is UTF-32, which goes by way of UTF-16.
std::string load_text(const Header& header, const char* item) {
  if (header.kind == 'S')
    return valid_utf8({item, std::find(item, item + header.item_bytes, '\0')});
  std::string utf16 = "\xff\xfe";
  for (std::size_t i = 0; i < header.item_bytes; i += 4) {
    const auto code = load_number<std::uint32_t>(item + i, header.order);
    if (code == 0) break;
    if (code > 0xffff)
      append_number<std::uint16_t>(utf16, 0xd800 + ((code - 0x10000) >> 10 & 0x3ff));
    append_number<std::uint16_t>(utf16, code > 0xffff ? 0xdc00 + (code & 0x3ff) : code);
  }
  return decode_text(utf16);
}

std::u32string to_utf32(std::string_view text) {
  std::u32string codes;
  for (const unsigned char byte : valid_utf8(text)) {
    const int leading_ones = std::countl_one(byte);
    const char32_t bits = byte & (0x7f >> leading_ones);
    if (leading_ones == 1) {
      codes.back() = codes.back() << 6 | bits;
    } else {
      codes.push_back(bits);
    }
  }
  return codes;
}

/// The items in C order, in which the last index runs fastest.
template <class Load>
auto load_all(const Header& header, std::string_view data, std::size_t count, const Load& load) {
  std::vector<decltype(load(header, nullptr))> values;
  values.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t place = header.fortran_order ? 0 : i;
    for (std::size_t axis = header.shape.size(), rest = i; header.fortran_order && axis-- > 0;) {
      place = place * header.shape[axis] + rest % header.shape[axis];
      rest /= header.shape[axis];
    }
    values.push_back(load(header, data.data() + place * header.item_bytes));
  }
  return values;
}

template <class Number>
std::string print(const std::vector<Number>& numbers, std::string_view shape) {
  std::string bytes =
      npy::print_header(std::is_integral_v<Number> ? 'i' : 'f', sizeof(Number), shape);
  for (const Number number : numbers) append_number(bytes, number);
  return bytes;
}

std::string print(const std::vector<std::string>& texts, std::string_view shape) {
  std::size_t width = 1;
  for (const std::string& text : texts) width = std::max(width, to_utf32(text).size());
  std::string bytes = npy::print_header('U', 4 * width, shape);
  for (const std::string& text : texts) {
    std::u32string codes = to_utf32(text);
    codes.resize(width);
    for (const char32_t code : codes) append_number(bytes, code);
  }
  return bytes;
}

}  // namespace

std::string shape_text(const NpyArray& array) {
  return fmt::format("({}{})", fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "");
}

NpyArray decode_npy(std::string_view bytes, std::uint64_t& budget_bytes) {
  const Header header = npy::take_header(bytes);
  NpyArray array{header.shape};
  // In floating point a shape cannot overflow, and any count that passes below is exact.
  double count = 1;
  for (const std::size_t extent : header.shape) count *= extent;
  if (count * header.item_bytes != static_cast<double>(bytes.size())) {
    fail("its shape is {} but it has {} bytes of data; the file is cut short or damaged",
         shape_text(array), bytes.size());
  }
  const bool is_text = header.kind == 'S' || header.kind == 'U';
  const std::size_t held_bytes = is_text              ? sizeof(std::string) + header.item_bytes
                                 : header.kind == 'f' ? 4
                                                      : 8;
  if (count * held_bytes > budget_bytes) {
    fail("with its shape of {} the file needs too much memory; save less in it", shape_text(array));
  }
  budget_bytes -= static_cast<std::uint64_t>(count * held_bytes);
  if (is_text) {
    array.values = load_all(header, bytes, count, load_text);
  } else if (header.kind == 'f') {
    array.values = load_all(header, bytes, count, load_real);
  } else {
    array.values = load_all(header, bytes, count, load_integer);
  }
  return array;
}

std::string encode_npy(const NpyArray& array) {
  return std::visit([&](const auto& values) { return print(values, shape_text(array)); },
                    array.values);
}

}  // namespace ossa

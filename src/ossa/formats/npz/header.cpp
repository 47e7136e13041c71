#include "ossa/formats/npz/header.h"

#include <charconv>

#include "ossa/base/bytes.h"
#include "ossa/base/error.h"
#include "ossa/base/text.h"

namespace ossa::npy {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t most_dimensions = 32;
constexpr std::size_t longest_text = 1 << 16;

[[noreturn]] void fail_damaged() { fail("its header is damaged; write the file again"); }

template <class Number>
Number take(std::string_view& bytes) {
  const char* start = &bytes.front();
  bytes.remove_prefix(sizeof(Number));
  return load_number<Number>(start);
}

/// What follows a key of the header, which is a Python dictionary.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t place = header.find(key);
  const std::size_t colon = header.find(':', place);
  if (place == header.npos || colon == header.npos) fail_damaged();
  return trim(header.substr(colon + 1));
}

std::size_t take_number(std::string_view& text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) fail_damaged();
  text.remove_prefix(end - text.data());
  return number;
}

std::vector<std::size_t> parse_shape(std::string_view text) {
  if (!text.starts_with('(')) fail_damaged();
  std::vector<std::size_t> shape;
  while (shape.size() <= most_dimensions) {
    text.remove_prefix(std::min(text.find_first_not_of("(, L"), text.size()));  // Python 2: "3L".
    if (text.starts_with(')')) return shape;
    shape.push_back(take_number(text));
  }
  fail_damaged();
}

bool is_known(char kind, std::size_t size) {
  if (kind == 'S' || kind == 'U') return size > 0 && size <= longest_text;
  if (kind == 'b') return size == 1;
  return (kind == 'i' || kind == 'u' || (kind == 'f' && size > 1)) && size <= 8 &&
         std::has_single_bit(size);
}

/// Such as '<f4'.
void parse_type(std::string_view text, Header& header) {
  if (text.starts_with('['))
    fail("it is an array of records; save each field as an array of its own");
  if (text.size() < 4) fail_damaged();
  if (text[2] == 'O') {
    fail(
        "it holds pickled Python objects, which could run any code and are never loaded; save "
        "numbers or text, as numpy.asarray(x, dtype=float) or dtype=str gives, and no None");
  }
  const std::string_view name = text.substr(1, text.find(text[0], 1) - 1);
  header.order = text[1] == '>' ? std::endian::big : std::endian::little;
  header.kind = text[2];
  text.remove_prefix(3);
  const std::size_t size = take_number(text);
  if (!is_known(header.kind, size)) {
    fail("its type is {}; use float16 to float64, an integer type, bool or text",
         printable(valid_utf8(name.substr(0, 16))));
  }
  header.item_bytes = header.kind == 'U' ? 4 * size : size;
}

}  // namespace

Header take_header(std::string_view& bytes) {
  if (!bytes.starts_with(magic) || bytes.size() < magic.size() + 6) fail_damaged();
  bytes.remove_prefix(magic.size());
  const int version = take<std::uint8_t>(bytes);
  if (version < 1 || version > 3)
    fail("it is in version {} of NumPy's format; 1 to 3 are read", version);
  bytes.remove_prefix(1);  // The minor version.
  const std::size_t length = version == 1 ? take<std::uint16_t>(bytes) : take<std::uint32_t>(bytes);
  if (length > bytes.size()) fail_damaged();
  const std::string_view text = bytes.substr(0, length);
  bytes.remove_prefix(length);

  Header header;
  parse_type(value_of(text, "descr"), header);
  header.fortran_order = value_of(text, "fortran_order").starts_with("True");
  header.shape = parse_shape(value_of(text, "shape"));
  return header;
}

std::string print_header(char kind, std::size_t item_bytes, std::string_view shape) {
  constexpr std::size_t alignment = 64;
  std::string text = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': {}, }}",
                                 kind, kind == 'U' ? item_bytes / 4 : item_bytes, shape);
  text.append(alignment - 1 - (magic.size() + 4 + text.size()) % alignment, ' ').push_back('\n');
  std::string bytes(magic);
  bytes.append({'\1', '\0'});
  append_number<std::uint16_t>(bytes, text.size());
  return bytes + text;
}

}  // namespace ossa::npy

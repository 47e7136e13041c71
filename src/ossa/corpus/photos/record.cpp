#include "ossa/corpus/photos/record.h"

#include <ranges>

#include <nlohmann/json.hpp>

#include "ossa/base/error.h"
#include "ossa/base/text.h"

namespace ossa::corpus {
namespace {

/// Takes the events of nlohmann's parser.
struct Collector {
  std::vector<std::pair<std::string, std::string>>& fields;
  std::size_t depth = 0;

  bool null() { return true; }
  bool boolean(bool /*value*/) { return true; }
  bool number_integer(std::int64_t value) { return keep(value); }
  bool number_unsigned(std::uint64_t value) { return keep(value); }
  bool number_float(double value, const std::string& /*text*/) { return keep(value); }
  bool string(std::string& value) { return keep(value); }
  bool binary(nlohmann::json::binary_t& /*never in text*/) { return false; }
  bool key(std::string& name) {
    if (depth == 1) fields.emplace_back(name, "");
    return true;
  }
  bool start_object(std::size_t /*size*/) { return ++depth > 0; }
  bool start_array(std::size_t /*size*/) { return ++depth > 0; }
  bool end_object() { return depth-- > 0; }
  bool end_array() { return depth-- > 0; }

  bool parse_error(std::size_t /*position*/, const std::string& token,
                   const std::exception& /*error*/) {
    constexpr std::size_t max_shown = 40;
    const std::string shown = token.substr(token.size() - std::min(token.size(), max_shown));
    fail("the JSON is damaged at: {}", printable(valid_utf8(shown)));
  }

  bool keep(const auto& value) {
    if (depth == 1 && !fields.empty()) fields.back().second = fmt::format("{}", value);
    return true;
  }
};

}  // namespace

Record::Record(std::string_view json) {
  Collector collector{fields_};
  nlohmann::json::sax_parse(json, &collector);
}

std::string_view Record::operator[](std::string_view key) const {
  // Of a key that is given twice, other readers take the last.
  for (const auto& [name, value] : std::views::reverse(fields_)) {
    if (name == key) return value;
  }
  return {};
}

std::string_view Record::require(std::string_view key) const {
  const std::string_view value = (*this)[key];
  if (value.empty()) fail("it has no \"{}\"", key);
  return value;
}

std::string_view Record::first_of(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view key : keys) {
    if (const std::string_view value = (*this)[key]; !value.empty()) return value;
  }
  return {};
}

}  // namespace ossa::corpus

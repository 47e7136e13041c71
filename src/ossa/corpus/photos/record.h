#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ossa::corpus {

/// The strings and numbers at the top of one JSON object, all as text, so that the ids 7, 7.0 and
/// "7" are the same. What is nested is checked, and not kept.
class Record {
 public:
  explicit Record(std::string_view json);

  /// Empty if the key is missing or null.
  std::string_view operator[](std::string_view key) const;
  /// The same, where that is an Error.
  std::string_view require(std::string_view key) const;
  /// The first of these that is not empty.
  std::string_view first_of(std::initializer_list<std::string_view> keys) const;

 private:
  std::vector<std::pair<std::string, std::string>> fields_;
};

}  // namespace ossa::corpus

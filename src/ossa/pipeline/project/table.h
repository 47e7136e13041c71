#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ossa/base/settings.h"

namespace ossa::projects {

/// One TOML table with its values' types, which `parse_settings` drops: a command's arguments may
/// hold commas. It remembers which keys were asked for, and so can refuse the others. Every Error
/// gives its line. A table that the file lacks is empty.
class Table {
 public:
  /// Throws an Error for a value that it does not take.
  using Check = std::function<void(const std::string&)>;

  Table(std::string_view toml, int version);

  const std::string& key() const { return key_; }
  /// Of the key's value, or else of the table.
  int line(std::string_view key = {}) const;
  bool has(std::string_view key) const;

  std::string text(std::string_view key, const Check& check = {});
  /// Text, a number or a switch, as a command line would give it.
  std::string word(std::string_view key, const Check& check);
  /// Lone text is a list of one, unless `must_be_list`.
  std::vector<std::string> list(std::string_view key, const Check& check = {},
                                bool must_be_list = false);
  bool flag(std::string_view key, bool otherwise = false);
  std::optional<float> number(std::string_view key, float lowest, float highest);
  int integer(std::string_view key, int lowest, int highest, int otherwise);
  Table table(std::string_view key);
  /// A list of tables, written [[key]].
  std::vector<Table> tables(std::string_view key);
  /// A list of finite numbers; a lone one is a list of one.
  std::vector<float> numbers(std::string_view key, float lowest, float highest);
  /// Whether the value is text, or a list that starts with text.
  bool is_text(std::string_view key) const;

  // What has not been asked for yet, in the order of the file.
  std::vector<Table> other_tables();
  std::vector<Setting> other_values();

  /// Throws for a key that was never asked for, and lists those that were.
  void finish() const;
  [[noreturn]] void refuse(std::string_view key, std::string_view cause) const;

 private:
  struct Parsed;

  Table() = default;
  std::vector<std::string> other_keys() const;
  std::string checked(std::string_view key, std::string value, const Check& check) const;

  std::shared_ptr<const Parsed> parsed_;
  std::string key_;
  std::string path_;  ///< Dotted, from the top of the file.
  std::vector<std::string> asked_;
};

}  // namespace ossa::projects

#include "ossa/pipeline/project/table.h"

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/base/text.h"
#include "ossa/base/toml/patched.h"

namespace ossa::projects {

struct Table::Parsed {
  std::shared_ptr<const toml::table> file;
  const toml::table* own = nullptr;

  const toml::node* find(std::string_view key) const {
    return own == nullptr ? nullptr : own->get(key);
  }
};

Table::Table(std::string_view toml, int version) : asked_{"version"} {
  parse_settings(toml, version);  // Refuses bad syntax, great depth and a newer version.
  const auto file = std::make_shared<const toml::table>(toml::parse(decode_text(toml)));
  parsed_ = std::make_shared<Parsed>(Parsed{file, file.get()});
}

int Table::line(std::string_view key) const {
  const toml::node* node = has(key) ? parsed_->find(key) : parsed_->own;
  return node == nullptr ? 1 : static_cast<int>(node->source().begin.line);
}

bool Table::has(std::string_view key) const { return parsed_->find(key) != nullptr; }

void Table::refuse(std::string_view key, std::string_view cause) const {
  fail("line {}: {}{}{}: {}", line(key), path_, path_.empty() || key.empty() ? "" : ".", key,
       cause);
}

std::string Table::checked(std::string_view key, std::string value, const Check& check) const {
  if (value.find('\0') != std::string::npos) refuse(key, "holds a null character; remove it");
  try {
    if (check) check(value);
  } catch (const Error& error) {
    refuse(key, error.what());
  }
  return value;
}

std::string Table::text(std::string_view key, const Check& check) {
  if (has(key) && !parsed_->find(key)->is_string()) refuse(key, "expected text in quotes");
  return word(key, check);
}

std::string Table::word(std::string_view key, const Check& check) {
  asked_.emplace_back(key);
  const toml::node* node = parsed_->find(key);
  if (node == nullptr) return {};
  if (const auto* value = node->as_string()) return checked(key, value->get(), check);
  if (const auto* value = node->as_boolean()) {
    return checked(key, value->get() ? "true" : "false", check);
  }
  if (!node->is_number()) refuse(key, "expected one value, not a list or a table");
  return checked(key, fmt::format("{}", node->value_or(0.0)), check);
}

std::vector<std::string> Table::list(std::string_view key, const Check& check, bool must_be_list) {
  const toml::node* node = parsed_->find(key);
  if (node != nullptr && node->is_string() && !must_be_list) return {text(key, check)};
  asked_.emplace_back(key);
  if (node == nullptr) return {};
  if (!node->is_array()) refuse(key, R"(expected a list, such as ["one", "two"])");
  std::vector<std::string> items;
  for (const toml::node& item : *node->as_array()) {
    if (!item.is_string()) refuse(key, "put each item of the list in quotes");
    items.push_back(checked(key, item.as_string()->get(), check));
  }
  return items;
}

bool Table::flag(std::string_view key, bool otherwise) {
  if (has(key) && !parsed_->find(key)->is_boolean()) {
    refuse(key, "expected true or false, without quotes");
  }
  return word(key, {}).empty() ? otherwise : parsed_->find(key)->as_boolean()->get();
}

std::optional<float> Table::number(std::string_view key, float lowest, float highest) {
  std::optional<float> value;
  word(key, [&](const std::string& it) { value = parse_number(it, lowest, highest); });
  return value;
}

int Table::integer(std::string_view key, int lowest, int highest, int otherwise) {
  word(key, [&](const std::string& it) { otherwise = parse_integer(it, lowest, highest); });
  return otherwise;
}

Table Table::table(std::string_view key) {
  asked_.emplace_back(key);
  Table inner;
  inner.key_ = key;
  inner.path_ = path_.empty() ? inner.key_ : path_ + "." + inner.key_;
  const toml::node* node = parsed_->find(key);
  if (node != nullptr && !node->is_table()) {
    refuse(key, fmt::format("expected a table, written [{}]", inner.path_));
  }
  inner.parsed_ =
      std::make_shared<Parsed>(Parsed{parsed_->file, node == nullptr ? nullptr : node->as_table()});
  return inner;
}

std::vector<Table> Table::tables(std::string_view key) {
  asked_.emplace_back(key);
  const toml::node* node = parsed_->find(key);
  if (node == nullptr || (node->is_array() && node->as_array()->empty())) return {};
  if (!node->is_array_of_tables()) refuse(key, fmt::format("expected tables, written [[{}]]", key));
  std::vector<Table> all;
  for (const toml::node& item : *node->as_array()) {
    Table inner;
    inner.key_ = key;
    inner.path_ = path_.empty() ? inner.key_ : path_ + "." + inner.key_;
    inner.parsed_ = std::make_shared<Parsed>(Parsed{parsed_->file, item.as_table()});
    all.push_back(std::move(inner));
  }
  return all;
}

std::vector<float> Table::numbers(std::string_view key, float lowest, float highest) {
  const toml::node* node = parsed_->find(key);
  if (node != nullptr && !node->is_array()) return {*number(key, lowest, highest)};
  asked_.emplace_back(key);
  if (node == nullptr) return {};
  std::vector<float> values;
  for (const toml::node& item : *node->as_array()) {
    if (!item.is_number()) refuse(key, "expected a list of numbers, such as [1, 2.5]");
    checked(key, fmt::format("{}", item.value_or(0.0)),
            [&](const std::string& it) { values.push_back(parse_number(it, lowest, highest)); });
  }
  return values;
}

bool Table::is_text(std::string_view key) const {
  const toml::node* node = parsed_->find(key);
  if (node != nullptr && node->is_array()) node = node->as_array()->get(0);
  return node != nullptr && node->is_string();
}

std::vector<std::string> Table::other_keys() const {
  std::vector<std::string> keys;
  if (parsed_->own == nullptr) return keys;
  for (const auto& [name, node] : *parsed_->own) {
    if (std::ranges::count(asked_, name.str()) == 0) keys.emplace_back(name.str());
  }
  std::ranges::stable_sort(keys, {}, [&](const std::string& it) { return line(it); });
  return keys;
}

std::vector<Table> Table::other_tables() {
  std::vector<Table> tables;
  for (const std::string& name : other_keys()) {
    if (!parsed_->find(name)->is_value()) tables.push_back(table(name));
  }
  return tables;
}

std::vector<Setting> Table::other_values() {
  std::vector<Setting> values;
  for (const std::string& name : other_keys()) {
    const toml::node& node = *parsed_->find(name);
    if (!node.is_table()) values.push_back({name, word(name, {}), node.is_string(), line(name)});
  }
  return values;
}

void Table::finish() const {
  const std::vector<std::string> unknown = other_keys();
  if (unknown.empty()) return;
  if (asked_.empty()) {
    refuse(unknown.front(), fmt::format("expected a table, written [{}.NAME]", path_));
  }
  refuse(unknown.front(), "there is no such key; the keys here are " + join(asked_));
}

}  // namespace ossa::projects

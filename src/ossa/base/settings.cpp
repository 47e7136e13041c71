#include "ossa/base/settings.h"

#include <algorithm>
#include <sstream>

#include "ossa/base/error.h"
#include "ossa/base/text.h"
#include "ossa/base/toml/patched.h"

namespace ossa {
namespace {

constexpr std::size_t max_settings_bytes = 1 << 20;
constexpr std::ptrdiff_t max_dots_in_line = 100;

/// The parser recurses once for each part of a dotted key, without a limit of its own.
void require_shallow(std::string_view text) {
  for (int line = 1; !text.empty(); ++line) {
    const std::string_view row = text.substr(0, text.find('\n'));
    if (std::ranges::count(row, '.') > max_dots_in_line && !trim(row).starts_with('#')) {
      fail("line {}: more than {} dots; settings have no nested keys that deep", line,
           max_dots_in_line);
    }
    text.remove_prefix(std::min(row.size() + 1, text.size()));
  }
}

std::string_view row_at(std::string_view text, std::size_t line) {
  for (; line > 1; --line) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  return text.substr(0, text.find('\n'));
}

/// For the slips that people and their editors make, of which the parser names only the symptom.
std::string_view remedy_for(std::string_view row) {
  const auto has = [&](std::string_view part) { return row.find(part) != row.npos; };
  if (trim(row).find('\r') != row.npos) return "; save it with LF or CRLF line ends";
  if (has("\xC2\xA0")) return "; type its no-break spaces again as plain ones";
  if (has("\xE2\x80\x9C") || has("\xE2\x80\x9D") || has("\xE2\x80\x98")) {
    return "; type its curly quotes again as straight ones";
  }
  if (has("\\")) return "; write a path with / between folders";
  if (!has("=")) return "";
  const std::string_view after = row.substr(row.find('=') + 1);
  const std::string_view value = trim(after.substr(0, after.find('#')));
  if (value.empty() || value == "true" || value == "false") return "";
  if (value.find_first_not_of("+-0123456789,") == value.npos && value.find(',') != value.npos) {
    return "; write decimals with a point, and lists in [ ]";
  }
  const std::string word = lower_case(value);
  if (word == "true" || word == "false" || word == "yes" || word == "no") {
    return "; write true or false, in lower case";
  }
  return word.front() >= 'a' && word.front() <= 'z' ? "; put text in quotes" : "";
}

int line_of(const toml::node& node) { return static_cast<int>(node.source().begin.line); }

std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (node.is_number()) return fmt::format("{}", node.value_or(0.0));
  if (!node.is_array()) fail("line {}: expected text, a number, true or false", line_of(node));
  std::vector<std::string> items;
  for (const toml::node& item : *node.as_array()) items.push_back(text_of(item));
  return join(items, ",");
}

void add_table(const toml::table& table, const std::string& name, std::vector<SettingsTable>& all) {
  SettingsTable own{name, name.empty() ? 0 : line_of(table)};
  for (const auto& [key, node] : table) {
    const std::string inner = fmt::format("{}{}{}", name, name.empty() ? "" : ".", key.str());
    if (node.is_table()) {
      add_table(*node.as_table(), inner, all);
    } else if (node.is_array_of_tables()) {
      for (const toml::node& item : *node.as_array()) add_table(*item.as_table(), inner, all);
    } else {
      own.settings.push_back(
          {std::string(key.str()), text_of(node), node.is_string(), line_of(node)});
    }
  }
  std::ranges::stable_sort(own.settings, {}, &Setting::line);
  all.push_back(std::move(own));
}

}  // namespace

std::vector<SettingsTable> parse_settings(std::string_view bytes, int version) {
  if (bytes.size() > max_settings_bytes) {
    fail("is larger than {} MiB, which no settings file is", max_settings_bytes >> 20);
  }
  const std::string text = decode_text(bytes);
  require_shallow(text);
  std::vector<SettingsTable> tables;
  try {
    add_table(toml::parse(text), "", tables);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    fail("line {}: not valid TOML: {}{}", line, error.description(),
         remedy_for(row_at(text, line)));
  }
  std::ranges::stable_sort(tables, {}, &SettingsTable::line);
  std::erase_if(tables.front().settings, [&](const Setting& setting) {
    if (setting.key != "version") return false;
    for (int known = 1; known <= version; ++known) {
      if (setting.value == std::to_string(known)) return true;
    }
    fail("line {}: version {} is not one that this Ossa reads; the newest is version = {}",
         setting.line, setting.value, version);
  });
  return tables;
}

std::string quote_setting(std::string_view text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(std::string(text)),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

}  // namespace ossa

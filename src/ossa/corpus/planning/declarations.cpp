#include "ossa/corpus/planning/declarations.h"

#include "ossa/base/error.h"
#include "ossa/base/settings.h"
#include "ossa/base/split.h"

namespace ossa::corpus {
namespace {

constexpr int declarations_version = 1;

std::string glob_of(std::string_view text) {
  std::string glob(text);
  std::ranges::replace(glob, '\\', '/');
  if (glob.starts_with("./")) glob.erase(0, 2);
  if (glob.starts_with("**/")) glob.erase(0, 3);
  if (glob.ends_with('/')) glob.pop_back();
  return glob.empty() || glob == "." ? "*" : glob;
}

void set_key(Declaration& declaration, const Setting& setting) {
  const std::string key = lower_case(setting.key);
  const std::string value(trim(setting.value));
  if (key == "files" || key == "file" || key == "path") {
    declaration.files.clear();
    for (const std::string_view item :
         setting.quoted ? std::vector<std::string_view>{value} : split_list(value)) {
      if (item.empty()) fail("{} names no file", key);
      declaration.files.push_back(glob_of(item));
    }
  } else if (key == "clip") {
    declaration.clip = value;
  } else if (key == "licence" || key == "license") {
    declaration.licence = value;
  } else if (key == "credit") {
    declaration.credit = value;
  } else if (key == "training") {
    const std::string word = lower_case(value);
    if (word != "true" && word != "false") fail("training is true or false, not \"{}\"", value);
    declaration.training = word == "true" ? Training::allowed : Training::forbidden;
  } else {
    fail("\"{}\" is no key of a source; those are files, clip, licence, credit and training", key);
  }
}

}  // namespace

std::vector<Declaration> parse_declarations(std::string_view bytes) {
  std::vector<Declaration> declarations;
  for (const SettingsTable& table : parse_settings(bytes, declarations_version)) {
    if (!table.name.empty() && lower_case(table.name) != "source") {
      fail(
          "line {}: there is no table [{}]; begin each entry with [[source]], and give its "
          "files and licence",
          table.line, table.name);
    }
    if (table.settings.empty()) continue;
    Declaration& declaration =
        declarations.emplace_back(Declaration{.line = table.settings.front().line});
    for (const Setting& setting : table.settings)
      with_context(fmt::format("line {}", setting.line), [&] { set_key(declaration, setting); });
  }
  return declarations;
}

bool declare(const Declaration& declaration, std::string_view path, SourceRow& source) {
  const std::string parts = fmt::format("/{}/", path);
  const auto names_it = [&](const std::string& glob) {
    return matches_glob(fmt::format("*/{}/*", glob), parts);
  };
  if (std::ranges::none_of(declaration.files, names_it) ||
      !matches_glob(declaration.clip, source.name))
    return false;
  if (declaration.licence) {
    source.licence = *declaration.licence;
    // Leave to train was given for the licence that this replaces.
    if (source.training == Training::allowed) source.training = Training::unstated;
  }
  if (declaration.credit) source.credit = *declaration.credit;
  if (declaration.training != Training::unstated) source.training = declaration.training;
  return true;
}

}  // namespace ossa::corpus

#pragma once

#include <optional>
#include <span>

#include "ossa/corpus/schema.h"

// sources.toml, in which a user says what may be done with each file.
namespace ossa::corpus {

inline constexpr std::string_view declarations_name = "sources.toml";

struct Declaration {
  std::vector<std::string> files{"*"};  ///< Globs of files or folders, in any folder below.
  std::string clip = "*";               ///< A glob of the clips in those files.
  std::optional<std::string> licence;
  std::optional<std::string> credit;
  Training training = Training::unstated;
  int line = 0;
};

/// The keys before the first table, which hold for every file, and then each [[source]].
std::vector<Declaration> parse_declarations(std::string_view bytes);

/// Applies it if it speaks of this source, and says whether it does. `path` leads from the folder
/// of sources.toml to the source's file, with "/" between its parts.
bool declare(const Declaration& declaration, std::string_view path, SourceRow& source);

}  // namespace ossa::corpus

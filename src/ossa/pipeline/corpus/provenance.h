#pragma once

#include <map>
#include <set>

#include "ossa/base/error.h"
#include "ossa/corpus/plan.h"
#include "ossa/corpus/planning/declarations.h"

namespace ossa::corpus {

/// A file that a user named, or that lies below a folder that they named.
struct Input {
  std::string name;  ///< As it is opened; may be a `builtin:` name.
  Path root;         ///< That folder, or else the file's own.
  bool is_named = true;
};

/// A folder without any wanted file is an Error.
std::vector<Input> list_inputs(std::span<const std::string> names, bool (*is_wanted)(const Path&));

/// The files of that name that bear on an input, outermost first: in the folder above its root, and
/// in each from there down to its own.
std::vector<Path> files_over(const Input& input, std::string_view name);

/// The first two rows of provenance: this program, and ANNY.
std::vector<SourceRow> first_sources(std::uint64_t seed);

/// Reads the file for its hash, and for what it says of its own licence.
SourceRow describe_input(const Input& input, SourceKind kind);

/// Enters sources in a plan's provenance, with what each sources.toml over them declares.
class Registrar {
 public:
  /// `declarations` is one more such file, which overrules the others; it may be empty.
  Registrar(Plan& plan, Path declarations) : plan_(plan), declarations_(std::move(declarations)) {}

  Id add(const Input& input, SourceRow source);

  /// A misspelt name must not leave a file under another's licence unnoticed.
  void warn_of_idle_entries(Warnings& warnings) const;

 private:
  struct File {
    std::vector<Declaration> entries;
    std::set<int> lines_used;
  };
  File& read(const Path& path);

  Plan& plan_;
  Path declarations_;
  std::map<Path, File> files_;
};

}  // namespace ossa::corpus

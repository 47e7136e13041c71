#include "ossa/pipeline/corpus/provenance.h"

#include "ossa/base/sha256.h"
#include "ossa/base/text.h"
#include "ossa/base/version.h"
#include "ossa/body/anny/asset.h"
#include "ossa/pipeline/builtin.h"
#include "ossa/pipeline/project/credits.h"

namespace ossa::corpus {
namespace {

constexpr const char* own_licence = "MIT OR Apache-2.0";

Path full_path(const Path& path) {
  const Path full = absolute(path.empty() ? "." : path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

std::string path_from(const Path& folder, const Input& input) {
  const auto text =
      full_path(to_path(input.name)).lexically_relative(full_path(folder)).generic_u8string();
  return valid_utf8(std::string(text.begin(), text.end()));
}

bool is_builtin(const Input& input) { return input.name.starts_with(builtin_prefix); }

}  // namespace

std::vector<Input> list_inputs(std::span<const std::string> names, bool (*is_wanted)(const Path&)) {
  std::vector<Input> inputs;
  std::set<Path> seen;
  const auto add = [&](const Path& file, const Path& root, bool is_named) {
    if (seen.insert(full_path(file)).second) inputs.push_back({to_string(file), root, is_named});
  };
  for (const std::string& name : names) {
    const Path path = to_path(name);
    if (std::error_code unseen; !is_directory(path, unseen)) {
      add(path, path.parent_path(), true);
      continue;
    }
    std::vector<Path> files = files_below(path);
    std::erase_if(files, std::not_fn(is_wanted));
    if (files.empty()) fail("{}: the folder holds no file of the kind that is wanted", name);
    for (const Path& file : files) add(file, path, false);
  }
  return inputs;
}

std::vector<Path> files_over(const Input& input, std::string_view name) {
  if (is_builtin(input)) return {};
  const Path top = full_path(input.root).parent_path();
  std::vector<Path> found;
  for (Path folder = full_path(to_path(input.name)); folder != top && folder.has_relative_path();) {
    folder = folder.parent_path();
    if (std::error_code unseen; is_regular_file(folder / name, unseen))
      found.insert(found.begin(), folder / name);
  }
  return found;
}

std::vector<SourceRow> first_sources(std::uint64_t seed) {
  const Asset& anny = anny::asset();
  return {{.id = 0,
           .kind = SourceKind::program,
           .name = "ossa",
           .version = std::string(version()),
           .seed = static_cast<std::int64_t>(seed),
           .licence = own_licence},
          {.id = 1,
           .kind = SourceKind::body,
           .name = anny.name,
           .version = anny.package.version,
           .sha256 = anny.package.sha256,
           .licence = "CC0-1.0",
           .credit = anny.credit}};
}

SourceRow describe_input(const Input& input, SourceKind kind) {
  const Path path = to_path(input.name);
  SourceRow source{.kind = kind, .name = valid_utf8(to_string(path.stem()))};
  if (is_builtin(input)) {
    source.version = version();
    source.path = input.name;
    source.sha256 = sha256(input.name + source.version);
    source.licence = own_licence;
    return source;
  }
  const std::string bytes = with_context(input.name, [&] { return read_file(path); });
  projects::Credit stated = projects::stated_credit(bytes, path);
  source.path =
      kind == SourceKind::background ? to_string(full_path(path)) : path_from(input.root, input);
  source.sha256 = sha256(bytes);
  source.licence = stated["licence"];
  source.credit = stated["author"];
  return source;
}

Registrar::File& Registrar::read(const Path& path) {
  const auto [found, is_new] = files_.try_emplace(full_path(path));
  if (is_new) {
    found->second.entries =
        with_context(to_string(path), [&] { return parse_declarations(read_file(path)); });
  }
  return found->second;
}

Id Registrar::add(const Input& input, SourceRow source) {
  std::vector<Path> paths = files_over(input, declarations_name);
  if (!declarations_.empty() && !is_builtin(input)) paths.push_back(declarations_);
  for (const Path& path : paths) {
    File& file = read(path);
    const std::string from_there = path_from(path.parent_path(), input);
    for (const Declaration& entry : file.entries) {
      if (declare(entry, from_there, source)) file.lines_used.insert(entry.line);
    }
  }
  source.id = plan_.sources.size();
  return plan_.sources.emplace_back(std::move(source)).id;
}

void Registrar::warn_of_idle_entries(Warnings& warnings) const {
  for (const auto& [path, file] : files_) {
    for (const Declaration& entry : file.entries) {
      if (file.lines_used.contains(entry.line)) continue;
      warn(warnings, "{}: line {}: \"{}\" matches none of this plan's sources", to_string(path),
           entry.line, join(entry.files));
    }
  }
}

}  // namespace ossa::corpus

#include <set>

#include "ossa/base/replace.h"
#include "ossa/base/sha256.h"
#include "ossa/base/text.h"
#include "ossa/pipeline/stage/assets.h"
#include "ossa/pipeline/stage/records.h"

namespace ossa::staging {
namespace {

constexpr std::string_view licences_name = "LICENCES.txt";

Path whole(const Path& path) { return std::filesystem::absolute(path).lexically_normal(); }
bool leads_out(const Path& relative) { return relative.empty() || *relative.begin() == ".."; }

std::string with_slashes(const Path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

/// Where each file goes. One below the scene's folder keeps its place. Any other gets a folder of
/// its own, in which it lies among its side files as it did before.
std::map<Path, Path> lay_out(const std::vector<SceneAsset>& files,
                             const std::map<Path, Path>& owners) {
  const Path home = whole(files.front().path).parent_path();
  std::map<Path, Path> places;
  int moved = 0;
  for (const SceneAsset& main : files) {
    if (places.contains(main.path)) continue;
    std::vector<Path> family{main.path};
    for (const auto& [side, owner] : owners) {
      if (owner == main.path) family.push_back(side);
    }
    const auto holds_all = [&](const Path& folder) {
      return std::ranges::none_of(
          family, [&](const Path& it) { return leads_out(whole(it).lexically_relative(folder)); });
    };
    Path from = home, to;
    if (!holds_all(home)) {
      from = whole(main.path).parent_path();
      while (!holds_all(from) && from.has_relative_path()) from = from.parent_path();
      to = Path("bundled") / std::to_string(++moved);
      while (exists(home / to)) to += "_";
    }
    for (const Path& file : family) places.emplace(file, to / whole(file).lexically_relative(from));
  }
  return places;
}

/// A TOML file's text, comments and all, with the new names of the files that have moved.
std::string renamed(const Path& file, std::string bytes, const Assets& assets,
                    const std::map<Path, Path>& places) {
  std::set<std::string> done;
  for (const auto& [by, name, path] : assets.mentions()) {
    if (by != file || !done.insert(name).second) continue;
    const Path place = places.at(path).lexically_relative(places.at(by).parent_path());
    if (place == to_path(name).lexically_normal()) continue;
    bytes = decode_text(bytes);
    const std::string quoted = quote_setting(with_slashes(place));
    const bool in_double = replace_all(bytes, quote_setting(name), quoted);
    if (!replace_all(bytes, "'" + name + "'", quoted) && !in_double) {
      fail("{}: \"{}\" cannot be renamed for the package; write it without escapes",
           to_string(file), name);
    }
  }
  return bytes;
}

/// The licence files that lie beside the assets.
std::set<Path> licence_files(const std::vector<SceneAsset>& files) {
  std::set<Path> found;
  for (const SceneAsset& file : files) {
    std::error_code ignored;
    for (const auto& entry :
         std::filesystem::directory_iterator(whole(file.path).parent_path(), ignored)) {
      const std::string name = to_string(entry.path().filename());
      const bool is_licence = matches_glob("licen?e*", name) || matches_glob("copying*", name);
      if (is_licence && entry.is_regular_file(ignored)) found.insert(entry.path());
    }
  }
  return found;
}

std::string licences_text(const std::vector<SceneAsset>& packed, const std::set<Path>& texts) {
  std::string text =
      "Ossa's built-in mannequin and clips, where the scene uses them: Apache-2.0 OR MIT\n";
  for (const SceneAsset& file : packed) {
    text += fmt::format("\n{}\n  licence: {}\n", with_slashes(file.path),
                        file.licence.empty() ? "not stated" : file.licence);
    if (!file.author.empty()) text += fmt::format("  author: {}\n", file.author);
    if (!file.source.empty()) text += fmt::format("  source: {}\n", file.source);
  }
  for (const Path& path : texts) {
    text +=
        fmt::format("\n---- {} ----\n\n{}\n", to_string(path.filename()),
                    with_context(to_string(path), [&] { return decode_text(read_file(path)); }));
  }
  return text;
}

}  // namespace

std::vector<OutputFile> package_files(const Assets& assets, Warnings& warnings) {
  const std::vector<SceneAsset> files = assets.list();
  for (const Mention& mention : assets.mentions()) {
    if (std::ranges::count(files, mention.path, &SceneAsset::path) > 0) continue;
    fail("{}: [assets] names \"{}\", which the scene does not use; remove it",
         to_string(mention.by), mention.name);
  }
  const std::map<Path, Path> places = lay_out(files, assets.owners());
  std::vector<OutputFile> package(files.size());
  std::vector<SceneAsset> packed = files;
  // Backward, since the scene may state the hash of a profile in which names have changed.
  for (std::size_t i = files.size(); i-- > 0;) {
    const Path& path = files[i].path;
    std::string bytes = with_context(to_string(path), [&] { return read_file(path); });
    bytes = renamed(path, std::move(bytes), assets, places);
    for (std::size_t later = 1; i == 0 && later < files.size(); ++later) {
      replace_all(bytes, files[later].sha256, packed[later].sha256);
    }
    packed[i].path = places.at(path);
    packed[i].sha256 = sha256(bytes);
    packed[i].bytes = bytes.size();
    package[i] = {packed[i].path, std::move(bytes)};
  }
  for (const SceneAsset& file : files) {
    if (!file.licence.empty() || extension_of(file.path) == ".toml") continue;
    if (assets.owners().contains(file.path)) continue;
    warn(warnings, "{}: no licence is stated; give one under [assets]", to_string(file.path));
  }
  package.push_back({manifest_name, manifest_json(packed)});
  package.push_back({licences_name, licences_text(packed, licence_files(files))});
  return package;
}

}  // namespace ossa::staging

#include "ossa/pipeline/stage/assets.h"

#include "ossa/base/sha256.h"
#include "ossa/base/text.h"
#include "ossa/pipeline/builtin.h"
#include "ossa/pipeline/project/credits.h"

namespace ossa::staging {
namespace {

Path beside(const Path& file, const std::string& name) {
  return (file.parent_path() / to_path(name)).lexically_normal();
}

void require_hash(const std::string& text) {
  if (text.size() != 64 || text.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
    fail("expected 64 hexadecimal digits, as --verify prints them");
  }
}

}  // namespace

std::string Assets::add(const Path& path, std::string kind) {
  std::string bytes = read_file(path);
  if (std::ranges::count(files_, path, &SceneAsset::path) > 0) return bytes;
  projects::Credit credit = projects::stated_credit(bytes, path);
  files_.push_back({path, std::move(kind), sha256(bytes), bytes.size(), false,
                    credit[credit.contains("licence") ? "licence" : "notice"], credit["author"],
                    credit["url"]});
  return bytes;
}

std::string Assets::open(const Path& path, std::string kind) {
  return add(path.lexically_normal(), std::move(kind));
}

std::string Assets::name(Table& table, std::string_view key, const Path& by,
                         const std::string& kind) {
  std::string written = table.text(key);
  if (written.empty() && table.has(key)) table.refuse(key, "expected the name of a file");
  if (written.empty() || written.starts_with(builtin_prefix)) return written;
  const Path path = beside(by, written);
  mentions_.push_back({by.lexically_normal(), written, path});
  try {
    if (std::ranges::count(files_, path, &SceneAsset::path) == 0) add(path, kind);
  } catch (const Error& error) {
    faults_.push_back(fmt::format("{}: line {}: {} {}: {}", to_string(by), table.line(key), kind,
                                  to_string(path), error.what()));
  }
  return to_string(path);
}

void Assets::add_side_files(const Scene& scene, const std::string& kind) {
  for (std::size_t i = 1; i < scene.origin.files.size(); ++i) {
    const Path path = scene.origin.files[i].lexically_normal();
    with_context(to_string(path), [&] { add(path, kind); });
    owners_.emplace(path, scene.origin.files.front().lexically_normal());
  }
}

void Assets::read_statements(Table& file, const Path& by) {
  Table all = file.table("assets");
  for (Table& table : all.other_tables()) {
    SceneAsset stated{beside(by, table.key())};
    mentions_.push_back({by.lexically_normal(), table.key(), stated.path});
    stated.sha256 = lower_case(table.text("sha256", require_hash));
    stated.licence = table.text(table.has("license") ? "license" : "licence");
    stated.author = table.text("author");
    stated.source = table.text("source");
    table.finish();
    state(std::move(stated));
  }
  all.finish();
}

void Assets::state(SceneAsset stated) {
  stated.path = stated.path.lexically_normal();
  statements_.push_back(std::move(stated));
}

void Assets::verify() const {
  std::vector<std::string> faults = faults_;
  for (const SceneAsset& stated : statements_) {
    const auto known = std::ranges::find(files_, stated.path, &SceneAsset::path);
    const std::string name = to_string(stated.path);
    try {
      const std::string found =
          known != files_.end() ? known->sha256 : sha256(read_file(stated.path));
      if (stated.sha256.empty() || found == stated.sha256) continue;
      fail("its SHA-256 hash is {}, not the stated {}; restore the file, or state the new hash",
           found, stated.sha256);
    } catch (const Error& error) {
      const std::string fault = fmt::format("{}: {}", name, error.what());
      const auto repeats = [&](const std::string& it) { return it.ends_with(fault); };
      if (std::ranges::none_of(faults, repeats)) faults.push_back(fault);
    }
  }
  if (!faults.empty()) fail("{}", join(faults, "; and "));
}

std::vector<SceneAsset> Assets::list() const {
  std::vector<SceneAsset> files = files_;
  for (SceneAsset& file : files) {
    // A side file is under the terms of the file that brought it, unless it has its own.
    const auto owner = owners_.find(file.path);
    if (owner != owners_.end() && file.licence.empty()) {
      const auto main = std::ranges::find(files, owner->second, &SceneAsset::path);
      if (main != files.end()) file.licence = main->licence;
    }
    for (const SceneAsset& stated : statements_) {
      if (stated.path != file.path && !is_same_file(stated.path, file.path)) continue;
      file.is_pinned |= !stated.sha256.empty();
      for (const auto field : {&SceneAsset::licence, &SceneAsset::author, &SceneAsset::source}) {
        if (!(stated.*field).empty()) file.*field = stated.*field;
      }
    }
  }
  return files;
}

}  // namespace ossa::staging

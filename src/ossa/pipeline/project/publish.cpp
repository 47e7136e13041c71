#include "ossa/pipeline/project/publish.h"

#include <set>

#include "ossa/base/digest.h"
#include "ossa/pipeline/project/cache.h"

namespace ossa::projects {
namespace {

bool stays_below(const Path& relative) {
  return !relative.empty() && !relative.has_root_path() &&
         *relative.lexically_normal().begin() != "..";
}

}  // namespace

OutputFolder::OutputFolder(Path folder, std::string_view ledger_name)
    : folder_(std::move(folder)),
      ledger_path_(folder_ / to_path(fmt::format(".{}.outputs", ledger_name))),
      before_(read_ledger(ledger_path_)) {}

void OutputFolder::add(OutputFile file) {
  const std::string name = to_string(file.path);
  if (!stays_below(file.path)) fail("{}: lies outside the output folder", name);
  const std::string digest = digest_of(file.bytes);
  const auto [written, is_new] = after_[name].try_emplace("written", digest);
  if (written->second != digest) {
    fail("{}: two outputs need a file of this name; rename an item or an image", name);
  }
  file.path = (folder_ / file.path).lexically_normal();
  if (!is_new || file_digest(file.path) == digest) return;
  // No build made what is there, so it is the user's own, and is kept beside the output.
  if (std::error_code ignored; !before_.contains(name) && is_regular_file(file.path, ignored)) {
    Path kept = file.path;
    while (exists(kept, ignored)) kept += ".orig";
    changed_.push_back({kept, with_context(name, [&] { return read_file(file.path); })});
  }
  changed_.push_back(std::move(file));
}

OutputFolder::Icon OutputFolder::add_icon(OutputFile drawn, const std::string& item) {
  const std::string name = to_string(drawn.path);
  const Path path = folder_ / drawn.path;
  auto& before = before_[name];
  auto& after = after_[name];
  after["item"] = item;
  const std::string found = file_digest(path);
  if (std::error_code ignored; !exists(path, ignored) || found == digest_of(drawn.bytes) ||
                               (!found.empty() && found == before["written"])) {
    Icon icon{drawn.bytes};
    add(std::move(drawn));
    return icon;
  }
  // A new painting was made of the item as the last build left it.
  const std::string& subject = before[found == before["painted"] ? "painted_item" : "item"];
  after["painted"] = found;
  after["painted_item"] = subject.empty() ? item : subject;
  return {with_context(to_string(path), [&] { return read_file(path); }), true,
          after["painted_item"] != item};
}

OutputFolder::Published OutputFolder::publish(std::span<const Path> inputs) {
  Published done;
  for (const OutputFile& file : changed_) done.written.push_back(file.path);
  // The first file is renamed last, so the ledger never tells of a file that is not there yet.
  if (std::string ledger = encode_ledger(after_); file_digest(ledger_path_) != digest_of(ledger)) {
    changed_.insert(changed_.begin(), {ledger_path_, std::move(ledger)});
  }
  write_files(changed_, inputs);

  std::set<Path> folders;
  for (const auto& [name, entry] : after_) folders.insert((folder_ / to_path(name)).parent_path());
  std::ranges::for_each(folders, remove_leftovers);
  for (auto& [name, entry] : before_) {
    const Path path = (folder_ / to_path(name)).lexically_normal();
    const auto is_it = [&](const Path& other) { return is_same_file(other, path); };
    // Where case does not count, an item that was renamed may still have its old file.
    const auto is_output = [&](const auto& it) { return is_it(folder_ / to_path(it.first)); };
    if (after_.contains(name) || !stays_below(to_path(name)) ||
        file_digest(path) != entry["written"] || entry["written"].empty() ||
        std::ranges::any_of(inputs, is_it) || std::ranges::any_of(after_, is_output)) {
      continue;
    }
    if (std::error_code kept; std::filesystem::remove(path, kept)) done.removed.push_back(path);
  }
  return done;
}

}  // namespace ossa::projects

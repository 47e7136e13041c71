#include "ossa/server/bench.h"

#include "ossa/base/file_state.h"
#include "ossa/pipeline/load.h"
#include "ossa/server/message.h"

namespace ossa::server {
namespace {

FileTimes times_of(const Scene& scene) {
  FileTimes times(scene.origin.files.size());
  std::ranges::transform(scene.origin.files, times.begin(), change_time);
  return times;
}

void replace_figure(BenchEntry& entry, Figure figure) {
  entry.figure = std::make_shared<const Figure>(std::move(figure));
  ++entry.revision;
}

}  // namespace

std::vector<BenchEntry> Bench::entries() const {
  const std::scoped_lock lock(listing_);
  return entries_;
}

BenchEntry Bench::entry(int id) const {
  const std::scoped_lock lock(listing_);
  const auto found = std::ranges::find(entries_, id, &BenchEntry::id);
  if (found == entries_.end()) throw Refusal(not_found, fmt::format("there is no figure {}", id));
  return *found;
}

int Bench::open(const std::string& input, const Edits& edits) {
  const std::scoped_lock lock(changing_);
  BenchEntry entry{.input = input};
  load(entry, edits);
  return store(std::move(entry));
}

int Bench::add_upload(const Reading& upload) {
  const std::scoped_lock lock(changing_);
  BenchEntry entry;
  const bool is_bare = lacks_rig(upload.scene);
  try {
    replace_figure(entry, make_figure(upload, {.rig = is_bare}, read_));
  } catch (const Error& error) {
    if (!is_bare) throw;
    Figure bare = make_figure(upload, {}, read_);
    bare.warnings.emplace_back(error.what());
    replace_figure(entry, std::move(bare));
  }
  return store(std::move(entry));
}

void Bench::edit(int id, const std::function<Edits(const Figure&)>& change) {
  const std::scoped_lock lock(changing_);
  BenchEntry edited = entry(id);
  const Figure& old = *edited.figure;
  replace_figure(edited, make_figure(old.source, change(old), read_));
  store(std::move(edited));
}

void Bench::remove(int id) {
  const std::scoped_lock turn(changing_);
  entry(id);
  const std::scoped_lock lock(listing_);
  std::erase_if(entries_, [&](const BenchEntry& it) { return it.id == id; });
}

bool Bench::reload_changed() {
  const std::scoped_lock lock(changing_);
  bool any = false;
  for (BenchEntry& entry : entries()) {
    if (entry.input.empty()) continue;
    const FileTimes now = times_of(entry.figure->source.scene);
    const bool is_still = now == std::exchange(entry.last_seen, now);
    if (is_still && now != entry.read_at) {
      any = true;
      try {
        load(entry, Edits(entry.figure->edits));
      } catch (const std::exception& error) {
        entry.problem = error.what();
        entry.read_at = now;
      }
    }
    store(std::move(entry));
  }
  return any;
}

void Bench::load(BenchEntry& entry, const Edits& edits) const {
  const Path path = to_path(entry.input);
  const std::optional<std::int64_t> before = change_time(path);
  Reading source{to_string(path.filename())};
  source.scene = load_scene(entry.input, read_, source.warnings);
  FileTimes times = times_of(source.scene);
  if (!times.empty()) times.front() = before;  // A write during the read is then still noticed.
  replace_figure(entry, make_figure(source, edits, read_));
  entry.read_at = std::move(times);
  entry.problem.clear();
}

int Bench::store(BenchEntry entry) {
  const std::scoped_lock lock(listing_);
  if (entry.id == 0) {
    entry.id = ++last_id_;
    return entries_.emplace_back(std::move(entry)).id;
  }
  BenchEntry& old = *std::ranges::find(entries_, entry.id, &BenchEntry::id);
  old = std::move(entry);
  return old.id;
}

}  // namespace ossa::server

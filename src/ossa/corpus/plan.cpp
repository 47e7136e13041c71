#include "ossa/corpus/plan.h"

#include <deque>

#include "ossa/base/digest.h"
#include "ossa/base/parallel.h"
#include "ossa/base/staged_file.h"
#include "ossa/corpus/parquet.h"
#include "ossa/corpus/rows.h"

namespace ossa::corpus {
namespace {

constexpr const char* version_key = "ossa.schema_version";

Path table_path(const Path& folder, std::string_view name) {
  return folder / fmt::format("{}.parquet", name);
}

std::vector<Path> table_paths(const Path& folder) {
  std::vector<Path> paths;
  const Plan any;
  each_table(any,
             [&](const char* name, const auto&) { paths.push_back(table_path(folder, name)); });
  return paths;
}

bool is_file(const Path& path) {
  std::error_code unseen;
  return is_regular_file(path, unseen);
}

/// Tools such as pandas drop a file's metadata, so a table without a version is judged by its
/// columns alone.
void check_version(const Table& table) {
  const auto stated = table.metadata.find(version_key);
  if (stated != table.metadata.end() && stated->second != std::to_string(schema_version)) {
    fail("its schema is version {}, and this Ossa reads version {}; plan again", stated->second,
         schema_version);
  }
}

}  // namespace

std::vector<Path> write_plan(const Plan& plan, const Path& folder, std::span<const Path> keep) {
  // One table at a time, since each is held three times over while it is written.
  std::deque<StagedFile> files;
  each_table(plan, [&](const char* name, const auto& rows) {
    Table table = to_table(rows);
    table.metadata = {{version_key, std::to_string(schema_version)}, {"ossa.table", name}};
    files.emplace_back(table_path(folder, name), keep).write(encode_parquet(table));
  });
  for (const StagedFile& file : files) file.publish();
  return table_paths(folder);
}

void require_plan(const Path& folder) {
  if (std::ranges::none_of(table_paths(folder), is_file)) {
    fail("{}: holds no plan; make one with `ossa corpus plan`", to_string(folder));
  }
}

Plan read_tables(const Path& folder) {
  require_plan(folder);
  Plan plan;
  std::vector<std::function<void()>> reads;
  each_table(plan, [&]<class Row>(const char* name, std::vector<Row>& rows) {
    reads.emplace_back([path = table_path(folder, name), &rows] {
      Table table = read_parquet(path);
      with_context(to_string(path), [&] {
        check_version(table);
        rows = from_table<Row>(std::move(table));
      });
    });
  });
  parallel_for(reads.size(), [&](std::size_t i) { reads[i](); });
  return plan;
}

Plan read_plan(const Path& folder) {
  Plan plan = read_tables(folder);
  if (const std::vector<std::string> broken = broken_references(plan); !broken.empty()) {
    fail("{}: {}; see `ossa corpus audit`", to_string(folder), broken.front());
  }
  return plan;
}

std::string plan_digest(const Path& folder) {
  std::string digests;
  for (const Path& path : table_paths(folder)) {
    if (is_file(path))
      digests += with_context(to_string(path), [&] { return digest_of(read_file(path)); });
    digests += ',';
  }
  return digest_of(digests);
}

}  // namespace ossa::corpus

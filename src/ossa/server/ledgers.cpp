#include "ossa/server/ledgers.h"

#include "ossa/formats/io.h"
#include "ossa/pipeline/capture/ledger.h"

namespace ossa::server {
namespace {

using Kind = bool(const Path&);

bool is_video(const Path& path) { return extension_of(path) == ".mp4"; }

/// Empty unless the cell names a file of that kind, once links are followed.
Path file_in_cell(const Path& ledger, const std::string& cell, Kind& is_kind) {
  if (cell.empty()) return {};
  std::error_code ignored;
  const Path file = std::filesystem::canonical(ledger_file(ledger, cell), ignored);
  return is_kind(file) && std::filesystem::is_regular_file(file, ignored) ? file : Path();
}

Path require_file(const Path& ledger, int row, std::string LedgerRow::* column, Kind& is_kind) {
  const std::vector<LedgerRow> rows = read_ledger(ledger);
  Path file = row < std::ssize(rows) ? file_in_cell(ledger, rows[row].*column, is_kind) : Path();
  if (file.empty()) throw Refusal(not_found, fmt::format("row {} has no such file", row));
  return file;
}

}  // namespace

std::optional<Path> ledger_named(std::string_view input) {
  Path path = to_path(input);
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return path / ledger_name;
  if (extension_of(path) != ".tsv") return std::nullopt;
  if (!std::filesystem::exists(path, ignored)) fail("{}: there is no such ledger", input);
  return path;
}

Json describe_ledger(const Path& ledger) {
  Json json = object({{"name", to_string(ledger)}, {"problem", ""}, {"rows", Json::Array()}});
  try {
    for (const LedgerRow& row : read_ledger(ledger)) {
      json.at("rows").push(
          object({{"time", row.time},
                  {"video", row.video},
                  {"outcome", row.outcome},
                  {"reason", row.reason},
                  {"clip", row.clip},
                  {"hasClip", !file_in_cell(ledger, row.clip, is_scene_file).empty()},
                  {"hasReview", !file_in_cell(ledger, row.review, is_video).empty()}}));
    }
  } catch (const std::exception& error) {
    json.set("problem", error.what());
  }
  return json;
}

Path review_of(const Path& ledger, int row) {
  return require_file(ledger, row, &LedgerRow::review, is_video);
}

Path clip_of(const Path& ledger, int row) {
  return require_file(ledger, row, &LedgerRow::clip, is_scene_file);
}

}  // namespace ossa::server

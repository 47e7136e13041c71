#include "ossa/pipeline/capture/ledger.h"

#include <chrono>
#include <fstream>

#include <fmt/chrono.h>

#include "ossa/base/error.h"
#include "ossa/base/text.h"

namespace ossa {
namespace {

/// Every row states its version, so that a later Ossa can append to the same file.
constexpr std::string_view heading =
    "time\tvideo\toutcome\treason\tclip\treview\toriginal\tversion";
constexpr int ledger_version = 1;
constexpr std::array columns{&LedgerRow::time,    &LedgerRow::video, &LedgerRow::outcome,
                             &LedgerRow::reason,  &LedgerRow::clip,  &LedgerRow::review,
                             &LedgerRow::original};

/// A spreadsheet takes these for the start of a formula or of a quoted cell, and shows what follows
/// an apostrophe as text.
std::string safe_cell(std::string_view text) {
  constexpr std::string_view risky = "=+-@\"' ";
  std::string cell = printable(valid_utf8(text));
  return !cell.empty() && risky.find(cell[0]) != risky.npos ? '\'' + cell : cell;
}

std::string plain_cell(std::string_view cell) {
  std::string text(cell);
  // As a spreadsheet saves a cell that holds a quote.
  if (text.size() > 1 && text.starts_with('"') && text.ends_with('"')) {
    text = text.substr(1, text.size() - 2);
    for (auto at = text.find("\"\""); at != text.npos; at = text.find("\"\"", at + 1)) {
      text.erase(at, 1);
    }
  }
  return text.starts_with('\'') ? text.substr(1) : text;
}

std::string_view take_until(std::string_view& text, char end) {
  const std::string_view part = text.substr(0, text.find(end));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

/// Empty if there is no file.
std::string content_of(const Path& ledger) {
  if (std::error_code ignored; !std::filesystem::exists(ledger, ignored)) return {};
  return with_context(to_string(ledger), [&] {
    std::string bytes = read_file(ledger);
    const std::string_view text =
        std::string_view(bytes).substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    if (!text.starts_with(heading) && !heading.starts_with(text)) {
      fail(
          "it does not start with a ledger's heading in UTF-8; name another file, or move it away");
    }
    return bytes;
  });
}

Path folder_of(const Path& ledger) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(ledger).parent_path());
}

}  // namespace

void append_to_ledger(const Path& ledger, const LedgerRow& row) {
  const std::string earlier = content_of(ledger);
  std::string line;
  for (const auto column : columns) line += safe_cell(row.*column) + '\t';
  line += fmt::format("{}\n", ledger_version);
  if (earlier.size() <= heading.size()) {
    return write_file(ledger, fmt::format("{}\n{}", heading, line));
  }
  if (!earlier.ends_with('\n')) line.insert(0, "\n");
  // Unbuffered, so that the line goes in one write, which a kill cannot cut.
  std::ofstream file;
  file.rdbuf()->pubsetbuf(nullptr, 0);
  file.open(ledger, std::ios::binary | std::ios::app);
  if (!file.write(line.data(), std::ssize(line)).flush()) {
    fail("{}: cannot add to it; is it read-only, or the disk full?", to_string(ledger));
  }
}

std::vector<LedgerRow> read_ledger(const Path& ledger) {
  const std::string content = content_of(ledger);
  std::string_view text = content;
  take_until(text, '\n');
  std::vector<LedgerRow> rows;
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    if (std::ranges::count(line, '\t') < std::ssize(columns)) continue;  // Blank, or cut short.
    LedgerRow& row = rows.emplace_back();
    for (const auto column : columns) row.*column = plain_cell(take_until(line, '\t'));
  }
  return rows;
}

std::string ledger_cell(const Path& ledger, const Path& file) {
  if (file.empty()) return {};
  const Path whole = folder_of(file) / file.filename();
  return printable(valid_utf8(to_string(whole.lexically_proximate(folder_of(ledger)))));
}

Path ledger_file(const Path& ledger, std::string_view cell) {
  return cell.empty() ? Path() : (folder_of(ledger) / to_path(cell)).lexically_normal();
}

std::string ledger_time() {
  using namespace std::chrono;
  return fmt::format("{:%FT%TZ}", floor<seconds>(system_clock::now()));
}

}  // namespace ossa

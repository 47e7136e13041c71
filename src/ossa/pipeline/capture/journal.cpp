#include "ossa/pipeline/capture/journal.h"

#include "ossa/base/error.h"
#include "ossa/base/parse.h"

namespace ossa {
namespace {

constexpr std::string_view journal_version = "1";
constexpr std::size_t field_count = 12;

Path journal_path(const Path& folder) { return folder / ".ossa-journal"; }

}  // namespace

// Fields end with a zero byte: a file's name may hold any other.
void write_journal(const Path& folder, const Journal& journal) {
  const LedgerRow& row = journal.row;
  std::string bytes;
  for (const std::string& field : std::array<std::string, field_count>{
           std::string(journal_version), to_string(journal.video), to_string(journal.clip),
           to_string(journal.kept), std::to_string(journal.ledger_rows), row.time, row.video,
           row.outcome, row.reason, row.clip, row.review, row.original}) {
    std::ranges::replace_copy(field, std::back_inserter(bytes), '\0', ' ');
    bytes += '\0';
  }
  write_file(journal_path(folder), std::move(bytes));
}

std::optional<Journal> read_journal(const Path& folder) {
  const Path path = journal_path(folder);
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return std::nullopt;
  return with_context(to_string(path), [&]() -> Journal {
    std::vector<std::string> f(1);
    for (const char c : read_file(path)) {
      if (c == '\0') f.emplace_back();
      if (c != '\0') f.back() += c;
    }
    if (f.size() != field_count + 1 || f[0] != journal_version) {
      fail("it is damaged, or was left by a later Ossa; remove it");
    }
    const std::size_t rows = parse_integer(f[4], 0, std::numeric_limits<int>::max());
    return {to_path(f[1]),
            to_path(f[2]),
            to_path(f[3]),
            rows,
            {f[5], f[6], f[7], f[8], f[9], f[10], f[11]}};
  });
}

void remove_journal(const Path& folder) { std::filesystem::remove(journal_path(folder)); }

}  // namespace ossa

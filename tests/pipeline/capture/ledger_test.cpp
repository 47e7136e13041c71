#include "ossa/pipeline/capture/ledger.h"

#include "ossa/base/temporary.h"
#include "support/expect.h"

namespace ossa {
namespace {

TEST(Ledger, KeepsFormulasAsTextAndGivesThemBack) {
  const TemporaryFolder folder;
  const LedgerRow row{"now", "=cmd|' /C calc'!A0.mp4", "rejected", "\"odd\" name", "-a", "@b",
                      "'c"};
  append_to_ledger(folder / "l.tsv", row);
  append_to_ledger(folder / "l.tsv", {.video = "two\tcells\n=1"});
  const std::string text = read_file(folder / "l.tsv");
  EXPECT_THAT(text, testing::Not(testing::ContainsRegex("[\t\n][-=+@\"]")));
  const std::vector<LedgerRow> rows = read_ledger(folder / "l.tsv");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0], row);
}

TEST(Ledger, GoesOnAfterALineCutShortAndSparesOtherFiles) {
  const TemporaryFolder folder;
  append_to_ledger(folder / "l.tsv", {.video = "a"});
  write_file(folder / "l.tsv", read_file(folder / "l.tsv") + "now\tcut");
  append_to_ledger(folder / "l.tsv", {.video = "b"});
  EXPECT_EQ(read_ledger(folder / "l.tsv").at(1).video, "b");
  write_file(folder / "notes.tsv", "mine\n");
  EXPECT_THROW(append_to_ledger(folder / "notes.tsv", {}), Error);
  EXPECT_EQ(read_file(folder / "notes.tsv"), "mine\n");
}

TEST(Ledger, NamesFilesFromItsOwnFolder) {
  const TemporaryFolder folder;
  const Path ledger = folder / "in" / "l.tsv";
  write_file(folder / "out" / "a.glb", "");
  const std::string cell = ledger_cell(ledger, folder / "out" / "a.glb");
  EXPECT_EQ(to_path(cell), Path("../out/a.glb"));
  EXPECT_TRUE(is_same_file(ledger_file(ledger, cell), folder / "out" / "a.glb"));
}

}  // namespace
}  // namespace ossa

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ossa/base/process.h"
#include "ossa/base/temporary.h"
#include "ossa/corpus/parquet.h"
#include "ossa/corpus/random.h"
#include "ossa/corpus/rows.h"
#include "ossa/corpus/schema.h"

namespace ossa::corpus {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Sample {
  std::int64_t count = 0;
  bool flag = false;
  Split split = Split::train;
  std::string text;
  Quat rotation;
  std::vector<glm::dvec2> path;

  bool operator==(const Sample&) const = default;

  static void columns(auto&& column) {
    column("count", &Sample::count);
    column("flag", &Sample::flag);
    column("split", &Sample::split);
    column("text", &Sample::text);
    column("rotation", &Sample::rotation);
    column("path", &Sample::path);
  }
};

std::vector<Sample> samples() {
  return {{-5, true, Split::test, "naïve", quat_xyzw(1, 2, 3, 4), {{0.1, 2}, {3, 4}}}, {}};
}

struct CorpusParquet : testing::Test {
  void SetUp() override {
    if (!exists(program_beside_this("ossa-parquet"))) GTEST_SKIP() << "built without helpers";
  }
};

TEST_F(CorpusParquet, RowsComeBack) {
  // Enough for a second row group.
  std::vector<Sample> rows(70'000);
  std::ranges::copy(samples(), rows.end() - 2);
  const TemporaryFolder folder;
  Table table = to_table(rows);
  table.metadata["note"] = "kept";
  write_file(folder / "a.parquet", encode_parquet(table));
  const Table read = read_parquet(folder / "a.parquet");
  EXPECT_EQ(read.metadata, table.metadata);
  EXPECT_TRUE(from_table<Sample>(read) == rows);
  EXPECT_TRUE(encode_parquet(read) == read_file(folder / "a.parquet"));
}

TEST(CorpusTable, QuaternionsAreXyzw) {
  EXPECT_THAT(std::get<std::vector<float>>(to_table(samples()).columns[4].values),
              ElementsAre(1, 2, 3, 4, 0, 0, 0, 1));
}

TEST(CorpusTable, AColumnThatDoesNotFitIsNamed) {
  const auto refuses = [](const auto& edit, const char* message) {
    Table table = to_table(samples());
    edit(table.columns);
    EXPECT_THAT([&] { from_table<Sample>(table); }, ThrowsMessage<Error>(HasSubstr(message)));
  };
  refuses([](auto& columns) { columns.pop_back(); }, "column path: is missing");
  refuses([](auto& columns) { columns[4].ends[0] = 3; }, "row 0 has 3 values, not 4");
  refuses([](auto& columns) { columns[0].values = std::vector<float>(2); }, "not integers");
  refuses([](auto& columns) { columns[2].values = std::vector<std::string>(2, "dev"); },
          "\"dev\" is not one of train");
}

TEST_F(CorpusParquet, ADamagedFileIsNamed) {
  const TemporaryFolder folder;
  write_file(folder / "a.parquet", "PAR1 and no more");
  EXPECT_THAT([&] { read_parquet(folder / "a.parquet"); },
              ThrowsMessage<Error>(HasSubstr("a.parquet: cannot read it as Parquet")));
}

TEST(CorpusRandom, FollowsFromSeedPurposeAndId) {
  const std::uint64_t first = Random(1, "scene", 7).bits();
  EXPECT_EQ(Random(1, "scene", 7).bits(), first);
  EXPECT_NE(Random(2, "scene", 7).bits(), first);
  EXPECT_NE(Random(1, "light", 7).bits(), first);
  EXPECT_NE(Random(1, "scene", 8).bits(), first);
}

TEST(CorpusJoints, ParentsComeFirstAndRolesMapBack) {
  for (int j = 0; j < joint_count; ++j) {
    EXPECT_LT(joint_parents[j], j);
    EXPECT_EQ(joint_of(joint_roles[j]), j);
  }
  EXPECT_EQ(part_of(Role::right_little_distal), Part::right_hand);
  EXPECT_EQ(part_of(Role::left_toes), Part::left_foot);
  EXPECT_EQ(part_of(Role::right_shoulder), Part::torso);
}

}  // namespace
}  // namespace ossa::corpus

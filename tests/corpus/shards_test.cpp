#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ossa/base/process.h"
#include "ossa/base/temporary.h"
#include "ossa/corpus/rows.h"
#include "ossa/corpus/shards/shard.h"
#include "ossa/corpus/shards/verify.h"
#include "support/stick_corpus.h"

namespace ossa::corpus {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct CorpusBundle : testing::Test {
  int entries() const {
    return std::distance(std::filesystem::directory_iterator(parent.path()), {});
  }

  TemporaryFolder parent;
  Path folder = parent / "00001";
};

TEST_F(CorpusBundle, AppearsOnlyWhenPublished) {
  {
    BundleDraft abandoned(folder, "a");
    abandoned.add("x", "1");
    EXPECT_EQ(bundle_state(folder, "a"), BundleState::missing);
  }
  EXPECT_EQ(entries(), 0);

  BundleDraft draft(folder, "a");
  draft.add("x", "123");
  EXPECT_EQ(draft.publish(), 3);
  EXPECT_EQ(open_bundle(folder).read("x"), "123");
  EXPECT_EQ(bundle_state(folder, "a"), BundleState::whole);
  EXPECT_EQ(bundle_state(folder, "b"), BundleState::foreign);
  write_file(folder / "x", "12");
  EXPECT_EQ(bundle_state(folder, "a"), BundleState::broken);
}

TEST_F(CorpusBundle, MendingOneKeepsThoseInsideIt) {
  const auto make = [](const Path& where) {
    BundleDraft draft(where, "a");
    draft.add("x", "1");
    draft.publish();
  };
  make(folder);
  make(folder / "inner");
  remove(folder / "x");
  make(folder);
  EXPECT_EQ(bundle_state(folder, "a"), BundleState::whole);
  EXPECT_EQ(bundle_state(folder / "inner", "a"), BundleState::whole);
}

TEST_F(CorpusBundle, TheFirstOfTwoDraftsWinsAndTheOtherDoesNotFail) {
  BundleDraft slow(folder, "a");
  BundleDraft quick(folder, "a");
  const BundleDraft unrelated(parent / "00002", "a");
  quick.add("x", "quick");
  quick.publish();
  sweep_drafts(parent.path(), "a");
  EXPECT_EQ(entries(), 2);
  slow.add("x", "slow");
  slow.publish();
  EXPECT_EQ(open_bundle(folder).read("x"), "quick");
}

/// Three scenes in two shards.
struct CorpusShards : testing::Test {
  void SetUp() override {
    if (!exists(program_beside_this("ossa-parquet"))) GTEST_SKIP() << "built without helpers";
    write_file(corpus / "scenes.parquet", "stands for the plan");
    rendering = lay_out_rendering(corpus.path(), plan, {.shard_scenes = 2});
    begin_rendering(rendering, false);
    for (const int shard : {0, 1}) write_shard(plan, {plan, stick_figure, {}}, rendering, shard);
  }

  /// "name: summary" of each check that fails.
  std::vector<std::string> failures() {
    report = verify_renderings(plan, find_renderings(corpus.path()));
    std::vector<std::string> found;
    for (const CheckResult& check : report.checks) {
      if (check.status == Status::fail) found.push_back(check.name + ": " + check.summary);
    }
    return found;
  }

  /// With a manifest to match, as a faulty renderer would have left it.
  void rewrite_labels(const std::function<void(std::vector<LabelRow>&)>& edit) const {
    Shard shard = read_shard(rendering.shard_folder(0));
    edit(shard.labels);
    BundleDraft draft(shard.bundle.folder, shard.bundle.stamp);
    for (const auto& [name, entry] : shard.bundle.files) draft.add(name, shard.bundle.read(name));
    add_bundled_table(draft, "labels.parquet", to_table(shard.labels));
    remove_all(shard.bundle.folder);
    draft.publish();
  }

  TemporaryFolder corpus;
  Plan plan = stick_plan(3);
  Rendering rendering;
  Verification report;
};

TEST_F(CorpusShards, PassEveryCheck) {
  EXPECT_THAT(failures(), IsEmpty());
  for (const CheckResult& check : report.checks)
    EXPECT_EQ(check.status, Status::pass) << check.name;
  EXPECT_EQ(report.images, 6);
  EXPECT_EQ(report.people, 8);
}

TEST_F(CorpusShards, OneChangedBitFailsHashes) {
  const Path file = rendering.shard_folder(1) / "00000005.depth.png";
  std::string bytes = read_file(file);
  bytes[bytes.size() / 2] ^= 1;
  write_file(file, bytes);
  EXPECT_THAT(failures(), ElementsAre(AllOf(HasSubstr("hashes"), HasSubstr("00000005.depth.png"))));
  EXPECT_THAT(report.bad_folders, ElementsAre(rendering.shard_folder(1)));
}

TEST_F(CorpusShards, ALostRowOrShardFailsCounts) {
  rewrite_labels([](auto& labels) { labels.pop_back(); });
  remove_all(rendering.shard_folder(1));
  EXPECT_THAT(failures(), ElementsAre(AllOf(HasSubstr("counts"), HasSubstr("image 3 does not have"),
                                            HasSubstr("and 1 more"))));
}

TEST_F(CorpusShards, AStoredLabelThatIsOffIsNamed) {
  rewrite_labels([](auto& labels) { labels[1].keypoints.pixels[9].x += 0.5; });
  EXPECT_THAT(failures(),
              ElementsAre(HasSubstr("reprojection: lit image 1, person 0: left_wrist is 0.5 px")));
}

TEST_F(CorpusShards, AnotherPlanFailsAndIsNotRenderedOver) {
  write_file(corpus / "scenes.parquet", "another plan");
  EXPECT_THAT(failures(), ElementsAre(HasSubstr("plan: ")));
  const Rendering next = lay_out_rendering(corpus.path(), plan, {.shard_scenes = 3});
  EXPECT_THAT([&] { begin_rendering(next, false); },
              ThrowsMessage<Error>(HasSubstr("the plan has changed")));
  EXPECT_TRUE(exists(rendering.shard_folder(1)));
  begin_rendering(next, true);
  EXPECT_FALSE(exists(rendering.shard_folder(1)));
}

}  // namespace
}  // namespace ossa::corpus

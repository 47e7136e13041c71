#include "ossa/pipeline/checks.h"

#include "check/planting.h"

namespace ossa {
namespace {

CheckResult shipped(const Scene& result, const std::string& check, Provenance provenance) {
  Warnings warnings;
  const ResultContext context{.provenance = std::move(provenance), .options = {.checks = {check}}};
  return check_result(result, {}, context, warnings).results.front();
}

TEST(ResultChecks, AFaultOfTheInputWarnsAndANewOneFails) {
  const Scene holed = repainted(clean_walker(), joint_at(clean_walker(), "hand_l"), 0.05f,
                                [](Weights& weights) { weights.clear(); });
  const CheckResult inherited = shipped(holed, "weights", {holed});
  EXPECT_EQ(inherited.status, Status::warn);
  EXPECT_THAT(inherited.remedy, HasSubstr("--mend"));
  EXPECT_EQ(shipped(holed, "weights", {clean_walker()}).status, Status::fail);
}

TEST(ResultChecks, TheCharactersRigPinchingUnderANewClipWarns) {
  const CheckResult result =
      shipped(wrung(160), "pinch", {clean_walker(), {{"walk", "builtin:walk"}}});
  EXPECT_EQ(result.status, Status::warn);
  EXPECT_THAT(result.remedy, HasSubstr("--mend"));
}

TEST(ResultChecks, AClipFailsOnlyIfItsSourceWasSound) {
  const Scene sunk = displaced(clean_walker(), [](float) { return -0.1f * axis_y; });
  EXPECT_EQ(shipped(sunk, "feet", {sunk}).status, Status::warn);
  EXPECT_EQ(shipped(sunk, "feet", {sunk, {{"walk", "builtin:walk"}}}).status, Status::fail);
}

}  // namespace
}  // namespace ossa

#include "ossa/perform/library/intent.h"

#include "ossa/motion/procedural.h"
#include "support/expect.h"

namespace ossa::perform {
namespace {

TEST(Intent, EachHasAProceduralClip) {
  EXPECT_THAT(procedural_clip_names(), testing::ElementsAreArray(intent_names));
  for (const Intent intent : all_intents) {
    EXPECT_EQ(intent_named(intent_name(intent)), intent);
    EXPECT_EQ(intent_of_clip(intent_name(intent)), intent);
  }
}

TEST(Intent, IsReadFromSynonymsInAnyForm) {
  using enum Intent;
  const std::vector<std::pair<std::string_view, Intent>> names{{"waves goodbye", gesture},
                                                               {"Waving", gesture},
                                                               {"agreed", nod},
                                                               {"NODDING", nod},
                                                               {"recoil", react},
                                                               {"Hit_Chest", react},
                                                               {"Idle_Talking_Loop", talk},
                                                               {"replies", talk},
                                                               {"Run|Walk", walk},
                                                               {"FastRun02", run},
                                                               {"Jog_Fwd_Loop", run},
                                                               {"point-left", point},
                                                               {"Breathing Idle", idle}};
  for (const auto& [name, intent] : names) EXPECT_EQ(intent_of_clip(name), intent) << name;
  for (const std::string_view name : {"", "|", "mixamo.com", "his", "Trunk", "Sidewalk", "走る"}) {
    EXPECT_EQ(match_name(name), std::nullopt) << name;
  }
}

TEST(Intent, NoVariantStandsInForThePlainMotion) {
  for (const std::string_view name : {"Crouch_Idle_Loop", "Sitting_Talking_Loop", "Walk_Backwards",
                                      "RunLeft", "Pistol_Idle", "Idle_To_Walk", "Swim_Idle"}) {
    EXPECT_EQ(intent_of_clip(name), std::nullopt) << name;
  }
  EXPECT_EQ(intent_of_beat("recoils back"), Intent::react);
  EXPECT_LT(match_name("Walk_Loop")->rank, match_name("Stroll")->rank);
  EXPECT_LT(match_name("Stroll")->rank, match_name("Walk_Formal_Loop")->rank);
}

}  // namespace
}  // namespace ossa::perform

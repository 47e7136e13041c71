#include "ossa/model/validate.h"
#include "ossa/pipeline/load.h"
#include "support/expect.h"

namespace ossa {
namespace {

Scene load(std::string_view name) {
  Warnings warnings;
  return load_scene(name, {}, warnings);
}

TEST(Builtin, LoadsAClipOnTheMannequin) {
  EXPECT_TRUE(load("builtin:mannequin").clips.empty());
  const Scene scene = load("builtin:walk");
  validate(scene);
  EXPECT_EQ(scene.meshes.at(0).name, "mannequin");
  EXPECT_EQ(scene.clips.at(0).name, "walk");
}

TEST(Builtin, ListsTheKnownNamesForAnUnknownOne) {
  EXPECT_THAT(error_of([] { load("builtin:waltz"); }),
              testing::AllOf(HasSubstr("builtin:waltz: "),
                             HasSubstr("builtin:mannequin, builtin:idle, builtin:talk")));
}

}  // namespace
}  // namespace ossa

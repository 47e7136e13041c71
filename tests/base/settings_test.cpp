#include "ossa/base/settings.h"

#include "ossa/base/text.h"
#include "support/expect.h"

namespace ossa {
namespace {

TEST(Settings, ASlipIsNamedWithItsRemedy) {
  const std::pair<std::string, std::string> slips[] = {
      {R"(source = "C:\Users\me\hero.glb")", "with / between folders"},
      {"height = 1,75  # metres", "decimals with a point"},
      {"loop = True", "in lower case"},
      {"name = knight", "in quotes"},
      {"name = \xE2\x80\x9Cknight\xE2\x80\x9D", "curly quotes"},
      {"loop\xC2\xA0= true", "no-break spaces"},
      {"fps = 30\rloop = true", "line ends"},
  };
  for (const auto& slip : slips) {
    const std::string said =
        error_of([&] { parse_settings("version = 1\r\n" + slip.first + "\r\n", 1); });
    EXPECT_THAT(said, HasSubstr("line 2"));
    EXPECT_THAT(said, HasSubstr(slip.second));
  }
}

TEST(Settings, AccentsAreNoSpacesAndATableNeedsAName) {
  EXPECT_EQ(parse_settings("\"größe\" = 1", 1).at(0).settings.at(0).key, "größe");
  for (const char* text : {"é = 1", "a = é", "[#", "[[=]]", "[\n"}) {
    EXPECT_THAT(error_of([&] { parse_settings(text, 1); }), HasSubstr("not valid TOML")) << text;
  }
}

TEST(Settings, ALongWholeNumberKeepsEveryDigit) {
  EXPECT_EQ(parse_settings("seed = 9007199254740993", 1).at(0).settings.at(0).value,
            "9007199254740993");
}

TEST(Text, EveryControlCharacterIsSpeltOut) {
  EXPECT_EQ(printable("\x1B \xC2\x9B \xC2\xA9"), "\\x1b \\x9b \xC2\xA9");
}

}  // namespace
}  // namespace ossa

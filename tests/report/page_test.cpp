#include "ossa/report/page.h"

#include "check/planting.h"
#include "ossa/base/base64.h"
#include "ossa/report/close_up.h"
#include "ossa/report/plot.h"

namespace ossa {
namespace {

using testing::Not;

TEST(Markup, TextNeverBecomesATag) {
  const std::string name = "\"><script>\x01\xff\xEF\xBF\xBF";
  const std::string source = element("p", {{"title", name}}, name).source();
  EXPECT_EQ(std::ranges::count(source, '<'), 2);
  EXPECT_EQ(std::ranges::count(source, '"'), 2);
  EXPECT_EQ(source.find_first_of("\x01\xff"), std::string::npos);
  EXPECT_THAT(source, Not(HasSubstr("\xEF\xBF\xBF")));
}

TEST(Page, HoldsAStagesNotesAndComparisons) {
  const Markup table =
      html::before_and_after(std::vector{html::Comparison{"elbow", 64.25f, 8, "%"}});
  const std::string page = html::encode_page({.title = "a & b", .sections = {{"Mended", table}}});
  EXPECT_THAT(page, HasSubstr("<title>a &#38; b</title>"));
  EXPECT_THAT(page, HasSubstr(">64.2%<"));
}

TEST(Page, EmbedsBytesOfAnyLength) {
  EXPECT_EQ(encode_base64("\xff\xfe"), "//4=");
  for (const std::string bytes : {"", "a", "ab", "abc", "abcd"}) {
    EXPECT_EQ(decode_base64(encode_base64(bytes)), bytes);
  }
}

TEST(Plot, KeepsASpikeInALongSeries) {
  std::vector<float> values(100'000);
  values[50'001] = 10;
  const std::string svg = html::time_plot({values, 0, 0.01f}).source();
  EXPECT_LT(svg.size(), 6000);
  EXPECT_THAT(svg, HasSubstr(",17.3 "));  // Ten elevenths of the way up.
}

TEST(CloseUp, ShowsThePinchInRedAtItsOwnFrame) {
  const Scene scene = wrung(160);
  const Humanoid body = *find_humanoid(scene).humanoid;
  const Bitmap picture = *close_up(scene, &body, "pinch", run_check(scene, "pinch").places[0]);
  const Pixel middle = picture.at(picture.size.height / 2, picture.size.height / 2);
  EXPECT_GT(middle[0], 1.5f * middle[2]);
  EXPECT_FALSE(close_up(scene, &body, "pinch", Place()));
}

}  // namespace
}  // namespace ossa

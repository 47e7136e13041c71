#include "ossa/assets/tar.h"

#include "support/expect.h"

namespace ossa {
namespace {

std::string entry(const std::string& name, std::string content) {
  std::string header(512, '\0');
  header.replace(0, name.size(), name);
  header.replace(124, 11, fmt::format("{:011o}", content.size()));
  content.resize((content.size() + 511) / 512 * 512);
  return header + content;
}

std::string archive() {
  return entry("a/empty", "") + entry("a/model.bin", std::string(600, 'm')) +
         entry("a/model", "last") + std::string(1024, '\0');
}

TEST(Tar, FindsAMemberByItsWholeName) {
  EXPECT_EQ(tar_member(archive(), "a/empty"), "");
  EXPECT_EQ(tar_member(archive(), "a/model.bin"), std::string(600, 'm'));
  EXPECT_EQ(tar_member(archive(), "a/model"), "last");
  EXPECT_THAT(error_of([] { tar_member(archive(), "model"); }), HasSubstr("lacks model"));
}

TEST(Tar, RefusesAMemberThatIsCutShortOrHasNoSize) {
  EXPECT_THAT(error_of([] { tar_member(archive().substr(0, 1500), "a/model.bin"); }),
              HasSubstr("damaged"));
  EXPECT_THAT(error_of([] { tar_member(archive().replace(124, 1, "x"), "a/model"); }),
              HasSubstr("damaged"));
}

}  // namespace
}  // namespace ossa

#include "ossa/base/zip.h"

#include "ossa/base/base64.h"
#include "ossa/base/sha256.h"
#include "support/expect.h"

namespace ossa {
namespace {

const ZipMember members[] = {{"a.txt", std::string(100000, 'a')}, {"b/\xc3\xa9", ""}};

TEST(Zip, WhatIsWrittenIsRead) {
  for (const ZipPacking packing : {ZipPacking::stored, ZipPacking::deflated}) {
    const std::string archive = write_zip(members, packing);
    EXPECT_EQ(archive.size() < 1000, packing == ZipPacking::deflated);
    const std::vector<ZipEntry> entries = list_zip(archive);
    ASSERT_EQ(entries.size(), 2);
    for (const auto& [name, bytes] : members)
      EXPECT_EQ(unzip(*find_zip_entry(entries, name)), bytes);
    EXPECT_EQ(find_zip_entry(entries, "c"), nullptr);
  }
}

TEST(Zip, ReadsPythonsZip64WithAFolderAndAComment) {
  const std::string archive = decode_base64(
      "UEsDBBQAAAAAAAAAIQAAAAAAAAAAAAAAAAACAAAAZC9QSwMELQAAAAgAAAAhAICI+eX//////////wMAFABkL2EB"
      "ABAAEQAAAAAAAAAKAAAAAAAAAMtIzcnJV8hAkABQSwECFAMUAAAAAAAAACEAAAAAAAAAAAAAAAAAAgAAAAAAAAAA"
      "AAAAgAEAAAAAZC9QSwECLQMtAAAACAAAACEAgIj55f//////////AwAcAAAAAAAAAAAAgAH/////ZC9hAQAYABEA"
      "AAAAAAAACgAAAAAAAAAgAAAAAAAAAFBLBgYsAAAAAAAAAC0ALQAAAAAAAAAAAAIAAAAAAAAAAgAAAAAAAAB9AAAA"
      "AAAAAF8AAAAAAAAAUEsGBwAAAADcAAAAAAAAAAEAAABQSwUGAAAAAAIAAgB9AAAAXwAAABsAUEsFBiBpcyBvbmx5"
      "IGEgY29tbWVudCBoZXJl");
  const std::vector<ZipEntry> entries = list_zip(archive);
  ASSERT_EQ(entries.size(), 1);
  EXPECT_EQ(entries[0].name, "d/a");
  EXPECT_EQ(unzip(entries[0]), "hello hello hello");
}

TEST(Zip, SizesAreLimitedWhateverTheArchiveClaims) {
  const std::string archive = write_zip(members);
  ZipEntry entry = list_zip(archive)[0];
  EXPECT_THAT(error_of([&] { unzip(entry, 99999); }), HasSubstr("a.txt: unpacks to more"));
  entry.size = 10;
  EXPECT_THAT(error_of([&] { unzip(entry); }), HasSubstr("more than the 10 bytes"));
}

TEST(Zip, NoChangedOrMissingByteGivesWrongContent) {
  const ZipMember member{"a", "some text, some text, some text"};
  for (const ZipPacking packing : {ZipPacking::stored, ZipPacking::deflated}) {
    const std::string archive = write_zip({&member, 1}, packing);
    for (std::size_t i = 0; i < archive.size(); ++i) {
      EXPECT_THROW(list_zip(archive.substr(0, i)), Error);
      std::string changed = archive;
      changed[i] = static_cast<char>(~changed[i]);
      error_of([&] {
        for (const ZipEntry& entry : list_zip(changed)) EXPECT_EQ(unzip(entry), member.bytes);
      });
    }
  }
}

TEST(Gzip, MembersAreJoinedAndChecked) {
  std::string file = decode_base64("H4sIAAAAAAACA8tIzcnJBwCGphA2BQAAAA==");
  EXPECT_EQ(gunzip(file + file), "hellohello");
  EXPECT_THAT(error_of([&] { gunzip(file, 4); }), HasSubstr("more than the 4 bytes"));
  EXPECT_THAT(error_of([&] { gunzip(file.substr(0, 14)); }), HasSubstr("cut off"));
  file[file.size() - 5] ^= 1;
  EXPECT_THAT(error_of([&] { gunzip(file); }), HasSubstr("is damaged"));
}

TEST(Sha256, MatchesKnownDigestsAroundThePadding) {
  EXPECT_EQ(sha256(std::string(0, 'a')),
            "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  EXPECT_EQ(sha256(std::string(55, 'a')),
            "9f4390f8d30c2dd92ec9f095b65e2b9ae9b0a925a5258e241c9f1e910f734318");
  EXPECT_EQ(sha256(std::string(56, 'a')),
            "b35439a4ac6f0948b6d6f9e3c6af0f5f590ce20f1bde7090ef7970686ec6738a");
  EXPECT_EQ(sha256(std::string(1000, 'a')),
            "41edece42d63e8d9bf515a9ba6932e1c20cbc9f5a5d134645adb5db1b9737ea3");
}

}  // namespace
}  // namespace ossa

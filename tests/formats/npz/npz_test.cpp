#include "ossa/formats/npz/npz.h"

#include "ossa/base/bytes.h"
#include "ossa/base/zip.h"
#include "support/expect.h"

namespace ossa {
namespace {

using namespace std::string_literals;
using Integers = std::vector<std::int64_t>;

std::string npy(std::string_view type, std::string_view shape, std::string_view data,
                std::string_view fortran = "False") {
  const std::string header =
      fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}}}\n", type, fortran, shape);
  std::string bytes = "\x93NUMPY\2\0"s;
  append_number<std::uint32_t>(bytes, header.size());
  return bytes + header + std::string(data);
}

NpyArray decoded(std::string bytes, std::uint64_t budget_bytes = max_npz_bytes) {
  return decode_npz(write_zip(std::array{ZipMember{"a.npy", std::move(bytes)}}), budget_bytes)
      .at("a");
}

std::string refusal(const std::string& bytes, std::uint64_t budget_bytes = max_npz_bytes) {
  return error_of([&] { decoded(bytes, budget_bytes); });
}

TEST(Npz, ReadsWhatItWrites) {
  const NpzArrays arrays{{"real", {{2, 1}, std::vector{1.5f, -2.0f}}},
                         {"scalar", {{}, Integers{-7}}},
                         {"empty", {{0, 3}, Integers{}}},
                         {"text", {{3}, std::vector{"hip"s, ""s, "é左🦴"s}}}};
  EXPECT_EQ(decode_npz(encode_npz(arrays)), arrays);
}

TEST(Npz, ReadsOtherTypesOrdersAndLayouts) {
  EXPECT_EQ(decoded(npy("'|u1'", "(2, 3)", "\1\4\2\5\3\xff", "True")),
            (NpyArray{{2, 3}, Integers{1, 2, 3, 4, 5, 255}}));
  EXPECT_EQ(decoded(npy("'>i2'", "(1,)", "\xff\xfe")), (NpyArray{{1}, Integers{-2}}));
  EXPECT_EQ(decoded(npy("'<f2'", "()", "\0\x3e"s)), (NpyArray{{}, std::vector{1.5f}}));
  EXPECT_EQ(decoded(npy("'|S3'", "(1,)", "ab\0"s)), (NpyArray{{1}, std::vector{"ab"s}}));
}

TEST(Npz, RefusesWhatIsNotPlainData) {
  EXPECT_THAT(refusal(npy("'|O'", "(1,)", "\x80\x04N.")), HasSubstr("\"a\": it holds pickled"));
  EXPECT_THAT(refusal(npy("[('x', '|O')]", "(1,)", "")), HasSubstr("records"));
  EXPECT_THAT(refusal(npy("'<c8'", "(1,)", "12345678")), HasSubstr("<c8"));
  EXPECT_THAT(error_of([] { decode_npz("\x80\x04N."); }), HasSubstr("numpy.savez"));
}

TEST(Npz, RefusesLiesAboutSize) {
  EXPECT_THAT(refusal(npy("'<f4'", "(1000000, 1000000)", "1234")), HasSubstr("4 bytes of data"));
  EXPECT_THAT(refusal(npy("'<f4'", "(4294967296, 4294967296)", "")), HasSubstr("0 bytes of data"));
  EXPECT_THAT(refusal(npy("'<f4'", "(-1,)", "")), HasSubstr("damaged"));
  EXPECT_THAT(refusal(npy("'|b1'", "(500,)", std::string(500, 0)), 1000),
              HasSubstr("too much memory"));
  const std::string whole = npy("'<i4'", "(1,)", "1234");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT(refusal(whole.substr(0, size)), HasSubstr("damaged")) << size;
  }
}

TEST(Npz, RefusesABombUnopened) {
  std::string archive = write_zip(std::array{ZipMember{"a.npy", std::string(1000, 0)}});
  constexpr int size_in_directory = 24;
  archive.replace(archive.find("PK\1\2") + size_in_directory, 4, "\0\0\0\x40"s);
  EXPECT_THAT(error_of([&] { decode_npz(archive); }), HasSubstr("zip bomb"));
}

}  // namespace
}  // namespace ossa

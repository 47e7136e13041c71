#include "ossa/formats/mhclo/mhclo.h"

#include "ossa/base/temporary.h"
#include "support/expect.h"

namespace ossa {
namespace {

constexpr std::string_view binding = R"(# A comment
basemesh hm08
obj_file renamed.obj
x_scale 0 1 5
verts 0
material cloth.mhmat
  2
0 1 2 0.5 0.25 0.25 1 1 0
0 1 2 1 0 0 0 0 -2
delete_verts
0 - 2
)";

BoundClothes read_text(std::string_view text) {
  const TemporaryFolder folder;
  write_file(folder.path() / "a.mhclo", std::string(text));
  write_file(folder.path() / "a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  write_file(folder.path() / "cloth.mhmat", "diffuseColor 1 0 0\nbackfaceCull False\n");
  Warnings warnings;
  return read_mhclo(folder.path() / "a.mhclo", {}, warnings);
}

TEST(Mhclo, VerticesFollowTheirPointsAndOffsetsTheirScale) {
  const BoundClothes clothes = read_text(binding);
  const std::vector<Vec3> points = bound_points(clothes, std::array{Vec3(0), axis_x, axis_y});
  ASSERT_EQ(points.size(), 3);
  EXPECT_TRUE(near(points[0], axis_y));
  EXPECT_TRUE(near(points[1], {0.45f, 0.35f, 0}));
  EXPECT_TRUE(near(points[2], {0, 0, -0.2f}));
  EXPECT_TRUE(near(Vec3(clothes.mesh.materials.at(0).base_color), axis_x));
  EXPECT_EQ(clothes.mesh.origin.files.size(), 3);
}

TEST(Mhclo, FaultsAreNamed) {
  const auto error = [](std::string_view text) {
    return error_of([&] { bound_points(read_text(text), std::array{Vec3(0)}); });
  };
  EXPECT_THAT(error("basemesh alpha_7\n"), HasSubstr("only hm08"));
  EXPECT_THAT(error("verts 0\n0\n0 1 2 0.5\n"), HasSubstr("line 3"));
  EXPECT_THAT(error("verts 0\n0\n0\n"), HasSubstr("binds 2 vertices"));
  EXPECT_THAT(error("verts 0\n0\n0\n7\n"), HasSubstr("point 7"));
  EXPECT_THAT(error("name empty\n"), HasSubstr("binds no vertices"));
}

}  // namespace
}  // namespace ossa

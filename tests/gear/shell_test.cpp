#include "ossa/gear/shell/shell.h"

#include "ossa/body/mannequin.h"
#include "ossa/gear/garment/layers.h"
#include "ossa/model/validate.h"
#include "support/clothes.h"
#include "support/expect.h"

namespace ossa {
namespace {

TEST(ShellGarment, EveryBuiltinClearsTheSkinAndStaysNearIt) {
  const Scene body = shapely_mannequin();
  Wearer wearer = wearer_of(body);
  wearer.morphs.resize(1);
  for (const std::string& name : builtin_shell_names()) {
    SCOPED_TRACE(name);
    const GearItem item = grow_shell(body, wearer, *builtin_shell(name)).item;
    // At their roots, fingers are closer together than a glove stands off each.
    const float least = name == "gloves" ? -0.0005f : 0;
    for (const int morph : {none, 0}) EXPECT_GT(least_gap(wearer, item, morph), least);
    for (const Vec3 point : item.shape.positions) {
      ASSERT_LT(wearer.nearest.to(point)->distance, 0.018f);
    }
  }
}

TEST(ShellGarment, HemsAreFlatAndHaveThickness) {
  Scene body = make_mannequin();
  const Wearer wearer = wearer_of(body);
  const GearItem item = grow_shell(body, wearer,
                                   parse_shell(R"(joints = ["left_lower_leg"]
      thickness_mm = 4
      color = "#ff0000"
      [hems]
      leftLowerLeg = [0.3, 0.7])",
                                               "guard"))
                            .item;
  const Vec3 knee(wearer.world[wearer.body[Role::left_lower_leg]][3]);
  const Vec3 shin = Vec3(wearer.world[wearer.body[Role::left_foot]][3]) - knee;
  std::vector<float> hem_gaps;
  for (const Vec3 point : item.shape.positions) {
    const float along = dot(point - knee, shin) / dot(shin, shin);
    EXPECT_NEAR(along, 0.5f, 0.21f);
    if (along < 0.305f) hem_gaps.push_back(wearer.nearest.to(point)->distance);
  }
  ASSERT_GT(hem_gaps.size(), 16);
  EXPECT_NEAR(std::ranges::max(hem_gaps) - std::ranges::min(hem_gaps), 0.005f, 0.002f);
  add_garment(body, wearer, item);
  validate(body);
  EXPECT_TRUE(near(Vec3(body.materials.back().base_color), axis_x));
  EXPECT_EQ(body.meshes.back().surfaces.front().uvs.size(), 1);
}

TEST(ShellGarment, ADentInTheSkinIsBridged) {
  Scene body = make_mannequin();
  const Wearer plain = wearer_of(body);
  const Vec3 navel =
      plain.skin.positions[plain.skin.triangles[plain.nearest.to({0, 1.12f, 0.2f})->triangle][0]];
  for (Surface& surface : body.meshes.front().surfaces) {
    std::vector<Vec3> positions = surface.positions.copy();
    for (Vec3& p : positions) p.z -= distance(p, navel) < 1e-4f ? 0.01f : 0;
    surface.positions = std::move(positions);
  }
  const WeldedMesh shell =
      grow_shell(body, wearer_of(body), *builtin_shell("chest_sleeveless")).item.shape;
  EXPECT_GT(NearestSurface(shell.positions, shell.triangles).to(navel + 0.01f * axis_z)->position.z,
            navel.z + 0.002f);
}

TEST(ShellGarment, ALookGivesBulkAndColour) {
  const Scene body = shapely_mannequin();
  const Wearer wearer = wearer_of(body);
  Scene dressed = bare_mesh(wearer.morphs[0].positions, wearer.skin.triangles);
  Warnings warnings;
  const ShellLook look = take_look(body, wearer, dressed, 64, warnings);
  const GearItem item = grow_shell(body, wearer, *builtin_shell("chest_sleeveless"), &look).item;
  const NearestSurface cloth(item.shape.positions, item.shape.triangles);
  const Vec3 belly = wearer.nearest.to({0, 1.1f, 0.2f})->position + 0.05f * axis_z;
  EXPECT_LT(cloth.to(belly)->distance, 0.008f);
  EXPECT_NE(item.source.materials[item.mesh.surfaces[0].material].base_color_map.texture, none);
}

TEST(ShellGarment, AFaultyDefinitionNamesItsLine) {
  const auto error = [](std::string_view text) {
    return error_of([&] { parse_shell(text, "a"); });
  };
  EXPECT_THAT(error("joints = ['tail']"), HasSubstr("line 1: joints: \"tail\" is no bone"));
  EXPECT_THAT(error("joints = ['hand']\n[hems]\nlowerArm = 9"), HasSubstr("line 3: lowerArm"));
  EXPECT_THAT(error("joints = ['hand']\ncolor = 'red'"), HasSubstr("#3a5f8a"));
  EXPECT_THAT(error("joints = ['hand']\ngap = 3"), HasSubstr("gap_mm"));
  EXPECT_THAT(error("[hems]\nneck = 0"), HasSubstr("joints ="));
}

}  // namespace
}  // namespace ossa

#include "ossa/model/shape.h"

#include <gmock/gmock.h>

#include "ossa/base/temporary.h"
#include "ossa/body/patches.h"
#include "ossa/body/templates.h"
#include "ossa/formats/io.h"
#include "ossa/geometry/morph_target.h"
#include "ossa/media/codec.h"
#include "ossa/model/pose.h"
#include "ossa/pipeline/shaping.h"
#include "support/bodies.h"
#include "support/expect.h"
#include "support/posed.h"

namespace ossa {
namespace {

constexpr float growth = 1.2f;

/// The walking mannequin, with a morph "tall" that scales skin and joints alike.
Scene growing() {
  Scene scene = walker();
  Morph morph{"tall", MorphKind::shape};
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    morph.joint_offsets.push_back({n, (growth - 1) * scene.nodes[n].rest.translation});
  }
  std::vector<Vec3> offsets;
  for (const SkinPoint& it : posed_at(scene, nullptr, 0).points) {
    offsets.push_back((growth - 1) * it.position);
  }
  add_morph(scene, morph, offsets);
  return scene;
}

/// How far the skin, taken from the hips and scaled, is from the plain walker's in mid-stride.
float gap_from_scaled(const Scene& scene, float scale) {
  const Scene plain = walker();
  const NodeIndex hips = find_node(plain, "pelvis");
  const Posed a = posed_at(plain, &plain.clips.front(), 0.3f);
  const Posed b = posed_at(scene, &scene.clips.front(), 0.3f);
  float gap = 0;
  for (std::size_t v = 0; v < a.points.size(); ++v) {
    gap = std::max(gap, distance(scale * (a.points[v].position - Vec3(a.world[hips][3])),
                                 b.points[v].position - Vec3(b.world[hips][3])));
  }
  return gap;
}

Scene through_glb(const Scene& scene) {
  Warnings warnings;
  return decode_scene(encode_scene(scene, "a.glb", {}, warnings)[0].bytes, "a.glb", {}, warnings);
}

TEST(Shape, AMixMovesJointsWithTheSkinUnderAnimation) {
  Scene scene = growing();
  scene.morphs[0].rest_weight = 0.5f;
  EXPECT_GT(gap_from_scaled(scene, 1.1f), 0.02f) << "the morph alone leaves the joints behind";

  scene = growing();
  set_shape(scene, parse_shape("tall=0.5"));
  EXPECT_LT(gap_from_scaled(scene, 1.1f), 1e-5f);

  scene = through_glb(scene);
  set_shape(scene, parse_shape("tall"));
  EXPECT_LT(gap_from_scaled(scene, growth), 1e-5f) << "a saved shape can be changed again";

  bake_shape(scene);
  EXPECT_TRUE(scene.morphs.empty());
  EXPECT_LT(gap_from_scaled(scene, growth), 1e-5f);
}

TEST(Shape, BadMixesAreRefused) {
  Scene scene = growing();
  EXPECT_THAT(error_of([&] { set_shape(scene, parse_shape("wide=1")); }), HasSubstr("are tall"));
  EXPECT_THAT(error_of([] { parse_shape("tall=much"); }), HasSubstr("tall: "));
  EXPECT_THAT(error_of([] { parse_shape("tall,tall"); }), HasSubstr("twice"));
  EXPECT_THAT(error_of([] { parse_shape("tall,"); }), HasSubstr("lacks a name"));
}

class Templates : public testing::Test {
 protected:
  Templates() {
    for (Surface& it : scene.meshes[0].surfaces) it.uvs = {std::vector<Vec2>(it.positions.size())};
    write_file(folder.path() / "skin.png", png);
  }

  void load(std::string text) {
    write_file(folder.path() / "t.toml", std::move(text));
    load_templates(scene, folder.path() / "t.toml");
  }

  Scene scene = growing();
  TemporaryFolder folder;
  std::string png = encode_image(Bitmap({2, 2}, {9, 8, 7, 255}), ImageFormat::png);
};

TEST_F(Templates, SurviveAFileAndAreExported) {
  load(
      "[templates.giant]\nshape = { tall = 1 }\nbase_color = 'skin.png'\n"
      "[templates.middling]\nshape = 'tall=0.5'\n");
  scene = through_glb(scene);
  const std::vector<OutputFile> files = export_templates(scene, "hero.glb");
  ASSERT_EQ(files.size(), 2);
  EXPECT_THAT(files[0].bytes, HasSubstr("\"file\": \"hero.giant.base_color.png\""));
  EXPECT_EQ(files[1].bytes, png);

  Scene middling = scene;
  apply_shape(middling, {.template_name = "middling", .bake = true});
  EXPECT_LT(gap_from_scaled(middling, 1.1f), 1e-5f);
  EXPECT_TRUE(middling.images.empty());

  apply_shape(scene, {.template_name = "giant", .bake = true});
  EXPECT_LT(gap_from_scaled(scene, growth), 1e-5f);
  ASSERT_EQ(scene.textures.size(), 1);
  EXPECT_EQ(scene.images[scene.textures[0].image].bytes.size(), png.size());
}

TEST_F(Templates, MistakesAreNamed) {
  const auto error = [&](const char* text) { return error_of([&] { load(text); }); };
  EXPECT_THAT(error("[templates.a]\nshape = 'wide'"), HasSubstr("no shape \"wide\""));
  EXPECT_THAT(error("[templates.a]\ncolour = 'skin.png'"), HasSubstr("line 2: \"colour\""));
  EXPECT_THAT(error("[templates.a]\nnormal = 'gone.png'"), HasSubstr("gone.png"));
  EXPECT_THAT(error("[templates.a]\nmaterial = 'fur'"), HasSubstr("no material \"fur\""));
  EXPECT_THAT(error("[a]\nshape = 'tall'"), HasSubstr("[templates.NAME]"));
}

TEST(Patches, NameTheSkinByWhereItIs) {
  Scene scene = walker();
  assign_patches(scene, rig_of(scene).body);
  scene = through_glb(scene);
  const Posed rest = posed_at(scene, nullptr, 0);
  const auto patch_near = [&](Vec3 place) {
    const SkinPoint it = std::ranges::min(
        rest.points, {}, [&](const SkinPoint& point) { return distance(point.position, place); });
    const Surface& surface = scene.meshes[scene.nodes[it.node].mesh].surfaces[it.surface];
    return scene.patches[surface.patches[it.vertex]];
  };
  const auto at = [&](const char* name) { return Vec3(rest.world[find_node(scene, name)][3]); };
  EXPECT_EQ(patch_near({0, 2, 0}), "head");
  EXPECT_EQ(patch_near({0, 1.38f, 0.2f}), "chest.front");
  EXPECT_EQ(patch_near({0, 1.1f, -0.12f}), "belly.back");
  EXPECT_EQ(patch_near(mix(at("thigh_l"), at("calf_l"), 0.5f)), "thigh.L.2");
  EXPECT_EQ(patch_near(mix(at("lowerarm_r"), at("hand_r"), 0.8f)), "lower_arm.R.3");
}

}  // namespace
}  // namespace ossa

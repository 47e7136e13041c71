#include "ossa/render/frame.h"

#include "ossa/base/parallel.h"
#include "ossa/media/codec.h"
#include "ossa/render/film.h"
#include "ossa/render/heat_sheet.h"
#include "support/expect.h"

namespace ossa {
namespace {

constexpr Pixel red{255, 0, 0, 255};
constexpr Pixel green{0, 255, 0, 255};
constexpr Pixel blue{0, 0, 255, 255};
constexpr Pixel white{255, 255, 255, 255};

/// An unlit metre square that stands on the floor and faces +Z, textured with four quarters.
Scene poster(std::vector<Pixel> quarters = {red, green, blue, white}) {
  Bitmap picture({2, 2});
  picture.pixels = std::move(quarters);
  const std::string png = encode_image(picture, ImageFormat::png);
  const Surface surface{.corners = {0, 1, 2, 0, 2, 3},
                        .material = 0,
                        .positions = {{-0.5f, 0, 0}, {0.5f, 0, 0}, {0.5f, 1, 0}, {-0.5f, 1, 0}},
                        .uvs = {Shared<Vec2>{{0, 1}, {1, 1}, {1, 0}, {0, 0}}}};
  return {.nodes = {{.name = "poster", .mesh = 0}},
          .meshes = {{.surfaces = {surface}}},
          .materials = {{.base_color_map = {.texture = 0}, .unlit = true}},
          .textures = {{.image = 0, .nearest = true}},
          .images = {{.name = "quarters", .bytes = std::vector<char>(png.begin(), png.end())}}};
}

/// 64 pixels square, of which the poster fills the middle half.
Bitmap shoot(const Scene& scene, const ActorOptions& options = {}, float pitch_deg = 0) {
  Warnings warnings;
  const Actor actor = make_actor(scene, options, warnings);
  PosedActor posed = pose_actor(actor, {scene, Clip{}}, 0);
  const Mat3 axes = camera_axes(axis_z, radians(pitch_deg));
  return render_frame({TracedFigure(posed.body), TracedFigure(posed.overlay)},
                      {Vec3(0, 0.5f, 0) + 5.0f * axes[2], axes, 0.2f, {64, 64}});
}

Pixel top_left(const Scene& scene) { return shoot(scene).at(24, 24); }
Pixel backdrop() { return shoot(poster()).at(0, 0); }
/// How much of a pixel is red rather than backdrop.
float red_share(Pixel pixel) { return 1 - to_linear(pixel).g / to_linear(backdrop()).g; }

TEST(Frame, AnUnlitTextureShowsAsItIs) {
  const Bitmap picture = shoot(poster());
  EXPECT_EQ(picture.at(24, 24), red);
  EXPECT_EQ(picture.at(40, 24), green);
  EXPECT_EQ(picture.at(24, 40), blue);
}

TEST(Frame, ATextureIsMovedTurnedAndWrapped) {
  Scene scene = poster();
  scene.materials[0].base_color_map.offset = {-0.5f, 0};
  EXPECT_EQ(top_left(scene), green);
  scene.textures[0].wrap_u = Wrap::mirror;
  EXPECT_EQ(top_left(scene), red);
  scene = poster();
  scene.materials[0].base_color_map.rotation_rad = pi / 2;  // Takes (u, v) to (v, -u).
  EXPECT_EQ(top_left(scene), blue);
}

TEST(Frame, VertexColoursTintTheTexture) {
  Scene scene = poster();
  scene.meshes[0].surfaces[0].colors = {std::vector(4, Vec4(0, 1, 0, 1))};
  EXPECT_EQ(shoot(scene).at(40, 40), green);
}

TEST(Frame, AlphaFollowsTheMaterialsMode) {
  Scene scene = poster({{255, 0, 0, 100}, green, blue, white});
  EXPECT_EQ(top_left(scene), red);
  scene.materials[0].alpha_mode = AlphaMode::mask;
  EXPECT_EQ(top_left(scene), backdrop());
  scene.materials[0].alpha_mode = AlphaMode::blend;
  EXPECT_NEAR(red_share(top_left(scene)), 100 / 255.0f, 0.02f);
}

TEST(Frame, ABackFaceIsHiddenButAMirroredFrontIsNot) {
  Scene scene = poster();
  scene.nodes[0].rest.rotation = turn_about(axis_y, pi);
  EXPECT_EQ(top_left(scene), backdrop());
  scene.nodes[0].rest = {.scale = {-1, 1, 1}};
  EXPECT_EQ(top_left(scene), green);
}

TEST(Frame, ClayHidesTheTexture) {
  const Bitmap picture = shoot(poster(), {.paint = {.clay = true}});
  EXPECT_NEAR(picture.at(24, 24)[1], picture.at(40, 24)[1], 2);
}

TEST(Frame, AnEdgeIsBlended) {
  Scene scene = poster({red, red, red, red});
  scene.nodes[0].rest.translation.x = 1.0f / 64;  // Half a pixel.
  EXPECT_NEAR(red_share(shoot(scene).at(16, 24)), 0.5f, 0.02f);
}

TEST(Frame, WhatIsBelowTheFloorShowsInRed) {
  Scene scene = poster({blue, blue, blue, blue});
  scene.nodes[0].rest.translation.y = -0.3f;
  const Bitmap picture = shoot(scene);
  EXPECT_EQ(picture.at(32, 44), blue);
  EXPECT_GT(picture.at(32, 52)[0], picture.at(32, 52)[2] + 60);
}

TEST(Frame, ABodyShadowsTheFloor) {
  Scene scene = poster();
  const int shaded = shoot(scene, {}, 80).at(42, 24)[0];
  scene.nodes[0].rest.translation.x = 10;
  EXPECT_LT(shaded + 20, shoot(scene, {}, 80).at(42, 24)[0]);
}

TEST(Frame, BonesShowThroughTheSkinInTheirSidesColours) {
  Scene scene = poster({white, white, white, white});
  ActorOptions options{.bones = true};
  scene.nodes.push_back({.parent = 0, .rest = {{0, 0.5f, -0.1f}}, .kind = NodeKind::joint});
  options.roles[Role::hips] = 1;
  for (const Side side : both_sides) {
    options.roles[on(side, Role::left_upper_leg)] = scene.nodes.size();
    scene.nodes.push_back({.parent = 1, .rest = {{sign_of(side), 0, 0}}, .kind = NodeKind::joint});
  }
  const Bitmap picture = shoot(scene, options);
  EXPECT_GT(picture.at(38, 31)[2], picture.at(38, 31)[0] + 10);
  EXPECT_GT(picture.at(25, 31)[0], picture.at(25, 31)[2] + 10);
}

TEST(Frame, ThreadsDoNotChangeAPixel) {
  Scene scene = poster();
  scene.materials[0].unlit = false;
  set_thread_count(1);
  const Bitmap alone = shoot(scene, {}, 30);
  set_thread_count(0);
  EXPECT_TRUE(shoot(scene, {}, 30) == alone);
}

TEST(Actor, ADamagedImageIsNamedAndLeftOut) {
  Scene scene = poster();
  scene.images[0].bytes = {'n', 'o'};
  Warnings warnings;
  make_actor(scene, {}, warnings);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("\"quarters\" is not drawn")));
  EXPECT_EQ(top_left(scene), white);
}

TEST(Actor, AnEmptySceneIsRefused) {
  EXPECT_THAT(error_of([] { shoot({}); }), HasSubstr("nothing to draw"));
}

TEST(Film, TheCameraFollowsTravelButNotAJump) {
  const Scene scene = poster({green, green, green, green});
  const std::array places{Vec3(0), Vec3(40, 0, 7), Vec3(80, 0.5f, 0)};
  const Clip clip{.channels = {{0, Property::translation, vector_curve({0, 1, 2}, places)}}};
  Warnings warnings;
  const Actor actor = make_actor(scene, {}, warnings);
  const Footage footage = plan_footage(actor, clip, std::array{0.0f, 1.0f, 2.0f});
  EXPECT_FLOAT_EQ(footage.moments[2].lowest_m, 0.5f);

  const auto row = film_footage(actor, footage, std::array{viewpoint_named("front")}, {48, 48})[0];
  const auto top = [](const Bitmap& cell) {
    return (std::ranges::find(cell.pixels, green) - cell.pixels.begin()) / cell.size.width;
  };
  EXPECT_GT(std::ranges::count(row[0].pixels, green), 400);
  EXPECT_EQ(std::ranges::count(row[1].pixels, green), std::ranges::count(row[0].pixels, green));
  EXPECT_EQ(top(row[1]), top(row[0]));
  EXPECT_LT(top(row[2]), top(row[0]) - 8);
}

TEST(Film, FrontIsTheWayThatTheBodyFaces) {
  Scene scene = poster({green, green, green, green});
  scene.nodes[0].rest.rotation = turn_about(axis_y, pi / 2);
  RoleMap roles;
  roles[Role::hips] = 0;
  for (const Side side : both_sides) {
    roles[on(side, Role::left_upper_arm)] = roles[on(side, Role::left_upper_leg)] =
        scene.nodes.size();
    scene.nodes.push_back({.parent = 0, .rest = {sign_of(side) * axis_x}});
  }
  Warnings warnings;
  const Actor actor = make_actor(scene, {.roles = roles}, warnings);
  const auto rows =
      film_footage(actor, plan_footage(actor, {}, std::array{0.0f}),
                   std::array{viewpoint_named("front"), viewpoint_named("back")}, {32, 32});
  EXPECT_EQ(rows[0][0].at(16, 16), green);
  EXPECT_NE(rows[1][0].at(16, 16), green);
}

TEST(Heat, RunsFromBlueThroughYellowToRedBetweenVertices) {
  const Bitmap picture = shoot(poster(), {.heat = steady_heat({"", 10, 20}, {10, 20, 20, 10})});
  const Pixel low = picture.at(17, 32), middle = picture.at(32, 32), high = picture.at(46, 32);
  EXPECT_GT(low[2], low[0] + 40);
  EXPECT_GT(middle[1], middle[2] + 60);
  EXPECT_GT(high[0], high[1] + 100);
  EXPECT_THAT(error_of([] { shoot(poster(), {.heat = steady_heat({}, {1})}); }),
              HasSubstr("1 values of heat for 4 vertices"));
}

TEST(Heat, ASheetHasALegend) {
  Warnings warnings;
  const Bitmap page = draw_heat_sheet(poster(), std::array{0.0f, 0.0f, 0.0f, 0.0f},
                                      {.sides = {"front"}, .cell = {200, 32}}, warnings);
  const auto is_hot = [](Pixel pixel) { return pixel[0] > pixel[1] + 120; };
  const auto first_hot = std::ranges::find_if(page.pixels, is_hot) - page.pixels.begin();
  EXPECT_EQ(first_hot / page.size.width, page.size.height - 24);
}

TEST(Frame, ANormalMapTurnsTheSurfaceToOrFromTheSun) {
  const auto brightness = [](Pixel normal) {
    Scene scene = poster({normal, normal, normal, normal});
    scene.materials[0] = matt_material(Vec3(0.5f));
    scene.materials[0].normal_map.texture = 0;
    return shoot(scene, {.paint = {.normal_maps = true}}).at(24, 24)[1];
  };
  // The sun stands high on the left.
  EXPECT_GT(brightness({128, 218, 218, 255}), brightness({128, 37, 218, 255}) + 30);
  EXPECT_GT(brightness({37, 128, 218, 255}), brightness({218, 128, 218, 255}) + 10);
}

TEST(Film, ACloseUpCentresOnItsPoint) {
  Warnings warnings;
  const Actor actor = make_actor(poster(), {}, warnings);
  const Footage footage = plan_close_up(actor, {}, 0, {0.25f, 0.75f, 0}, 0.2f);
  const Bitmap picture =
      film_footage(actor, footage, std::array{viewpoint_named("front")}, {32, 32})[0][0];
  EXPECT_EQ(std::ranges::count(picture.pixels, green), 32 * 32);
}

TEST(Film, ASteadyCameraKeepsTheTravelAndLosesTheSway) {
  Warnings warnings;
  const Actor actor = make_actor(poster(), {}, warnings);
  const auto steadied = [&](float step_m) {
    Footage footage = plan_footage(actor, {}, std::vector(61, 0.0f));
    for (int i = 0; i <= 60; ++i) footage.moments[i].target = {0.1f * (i % 2), 0, step_m * i};
    steady_camera(actor, footage, 30);
    return footage.moments;
  };
  const std::vector<Moment> walking = steadied(0.05f), standing = steadied(0);
  EXPECT_TRUE(near(walking[31].target - walking[30].target, {0, 0, 0.05f}, 0.002f));
  EXPECT_EQ(standing.front().target, standing[31].target);
}

}  // namespace
}  // namespace ossa

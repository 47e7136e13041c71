#include "ossa/pipeline/props.h"

#include "ossa/base/temporary.h"
#include "ossa/body/mannequin.h"
#include "ossa/formats/io.h"
#include "ossa/gear/item_file.h"
#include "ossa/gear/props/bearer.h"
#include "ossa/gear/props/fist.h"
#include "ossa/model/validate.h"
#include "support/bodies.h"
#include "support/clothes.h"
#include "support/expect.h"

namespace ossa {
namespace {

using props::bounds_of;

/// A box, which lacks its bottom if it is `open`.
GearItem box(const std::string& name, Vec3 low, Vec3 high, bool open = false) {
  std::vector<Vec3> corners(8);
  for (int i = 0; i < 8; ++i) corners[i] = mix(low, high, Vec3(i & 1, i >> 1 & 1, i >> 2));
  std::vector<Triangle> faces{{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 4, 6}, {0, 6, 2},
                              {1, 3, 7}, {1, 7, 5}, {2, 6, 7}, {2, 7, 3}, {0, 1, 5}, {0, 5, 4}};
  if (open) faces.resize(10);
  return item_from(bare_mesh(corners, faces), name);
}

GearItem pack() { return box("pack", {-15, 0, 0}, {15, 40, 15}); }
GearItem rod() { return box("rod", {-0.012f, -0.1f, -0.012f}, {0.012f, 0.7f, 0.012f}); }

struct Carrier {
  explicit Carrier(Scene body) : scene(std::move(body)), wearer(wearer_of(scene)) {}

  PropReport attach(GearItem item, const PropDesign& design, const std::string& socket) {
    return attach_prop(scene, wearer, std::move(item), design, socket, warnings);
  }
  PropReport hold(GearItem item, const PropDesign& design, const std::string& socket) {
    return hold_prop(scene, wearer, std::move(item), design, socket, warnings);
  }
  GearItem worn(NodeIndex node) const { return worn_item(scene, wearer, node); }

  Scene scene;
  Wearer wearer;
  Warnings warnings;
};

float gap_between(std::span<const Vec3> points, std::span<const Vec3> corners,
                  std::span<const Triangle> triangles) {
  const NearestSurface surface(corners, triangles);
  float least = infinity;
  for (const Vec3 point : points) least = std::min(least, surface.to(point)->distance);
  return least;
}

float median_gap(const NearestSurface& surface, std::span<const Vec3> points) {
  std::vector<float> gaps;
  for (const Vec3 point : points) gaps.push_back(surface.to(point)->distance);
  std::ranges::sort(gaps);
  return gaps[gaps.size() / 2];
}

bool crosses(const WeldedMesh& skin, std::span<const Vec3> at, std::span<const Vec3> corners,
             std::span<const Triangle> triangles) {
  const RayCaster item(corners, triangles);
  return std::ranges::any_of(skin.triangles, [&](const Triangle& it) {
    return item.blocked({at[it[0]], at[it[1]] - at[it[0]], 0, 1});
  });
}

TEST(Props, KindsComeFromWholeWords) {
  EXPECT_EQ(prop_kind_of("Iron_Longsword2"), PropKind::blade);
  EXPECT_EQ(prop_kind_of("oldBackpack"), PropKind::pack);
  EXPECT_EQ(prop_kind_of("elbow_cape"), PropKind::other);
}

TEST(Props, SettingsAreReadAndMistakesPlaced) {
  const PropDesign design = parse_prop_design(
      "version = 1\nsize = 0.4\nturn = [0, 0, 90]\ngrip = [0, 1, 0]\nstraps = 'belt'", "axe");
  EXPECT_EQ(design.kind, PropKind::blade);
  EXPECT_EQ(size_for(design, 9), 0.4f);
  EXPECT_TRUE(near(design.turn.value_or(Quat()) * axis_x, axis_y));
  EXPECT_EQ(design.grip, axis_y);
  EXPECT_EQ(design.straps, StrapKind::belt);
  const auto error = [](const char* toml) {
    return error_of([&] { parse_prop_design(toml, ""); });
  };
  EXPECT_THAT(error("\nsise = 1"), HasSubstr("line 2: sise: is no setting"));
  EXPECT_THAT(error("size = 0"), HasSubstr("line 1: size"));
  EXPECT_THAT(error("turn = [1, 2]"), HasSubstr("three numbers"));
  EXPECT_THAT(error("straps = 'rope'"), HasSubstr("shoulders, diagonal"));
  EXPECT_THAT(error("version = 2"), HasSubstr("version"));
}

TEST(Props, PackRestsOnEveryShapeAndStaysRigid) {
  Carrier it(shapely_mannequin());
  const PropReport report = it.attach(pack(), {.size = 0.3f}, "socket.back");
  validate(it.scene);
  EXPECT_EQ(it.scene.nodes[report.node].parent, find_node(it.scene, "socket.back"));
  EXPECT_EQ(item_alone(it.scene, report.node).meshes[0].wear->socket, "socket.back");
  EXPECT_GT(report.resting_share, 0.1f);
  EXPECT_FALSE(report.floating);
  const GearItem worn = it.worn(report.node);
  EXPECT_NEAR(distance(worn.shape.positions[0], worn.shape.positions[2]), 0.3f * 1.8f, 0.005f);
  for (std::size_t m = 0; m < it.wearer.morphs.size(); ++m) {
    const std::vector<Vec3>& skin = it.wearer.morphs[m].positions;
    const std::vector<Vec3>& at = worn.morphed[m];
    EXPECT_FALSE(crosses(it.wearer.skin, skin, at, worn.shape.triangles));
    EXPECT_LT(gap_between(skin, at, worn.shape.triangles), 0.012f);
    EXPECT_TRUE(near(at[7] - at[0], worn.shape.positions[7] - worn.shape.positions[0], 1e-4f));
  }
}

TEST(Props, PackSettlesOverAGarment) {
  Carrier it(make_mannequin());
  const GearItem coat = lifted_skin(it.wearer, 0.9f, 1.5f, 0.04f);
  add_item(it.scene, it.wearer, coat);
  const PropReport report = it.attach(pack(), {.kind = PropKind::pack}, "socket.back");
  const WeldedMesh over = it.worn(report.node).shape;
  EXPECT_FALSE(crosses(coat.shape, coat.shape.positions, over.positions, over.triangles));
  EXPECT_GT(median_gap(it.wearer.nearest, it.worn(report.straps).shape.positions), 0.042f);
}

TEST(Props, AnItemThatRestsOnNothingIsFloating) {
  Carrier it(make_mannequin());
  EXPECT_TRUE(it.attach(pack(), {.shift = {0, 0.5f, 0}}, "socket.back").floating);
  EXPECT_THAT(it.warnings, testing::Contains(HasSubstr("is floating")));
}

TEST(Props, StrapsKeepTheirReachOnEveryShape) {
  for (const StrapKind kind : {StrapKind::shoulders, StrapKind::diagonal, StrapKind::belt}) {
    Carrier it(shapely_mannequin());
    const GearItem straps = it.worn(it.attach(pack(), {.straps = kind}, "socket.back").straps);
    EXPECT_EQ(straps.wear.kind, WearKind::strap);
    EXPECT_EQ(straps.weights.size(), straps.shape.positions.size());
    for (std::size_t m = 0; m < it.wearer.morphs.size(); ++m) {
      const NearestSurface skin(it.wearer.morphs[m].positions, it.wearer.skin.triangles);
      std::vector<float> gaps;
      for (const Vec3 point : straps.morphed[m]) gaps.push_back(skin.to(point)->distance);
      std::ranges::sort(gaps);
      EXPECT_GT(gaps[gaps.size() / 20], 0.018f);
      EXPECT_LT(gaps[gaps.size() / 2], 0.028f);
    }
  }
}

TEST(Props, HelmetGrowsUntilTheHeadIsInside) {
  Carrier it(make_mannequin());
  const PropReport report = it.attach(box("thing", Vec3(5), Vec3(6), true), {}, "socket.head");
  const WeldedMesh helmet = it.worn(report.node).shape;
  EXPECT_FALSE(
      crosses(it.wearer.skin, it.wearer.skin.positions, helmet.positions, helmet.triangles));
  EXPECT_NEAR(bounds_of(helmet.positions).max.y, 1.81f, 0.01f);
  EXPECT_LT(report.size, 0.15f);
}

TEST(Props, HandClosesOnTheGripAndTheBindShapeStays) {
  for (const Side side : both_sides) {
    Carrier it(walker());
    const Scene before = it.scene;
    const std::string socket = side == Side::left ? "socket.hand.L" : "socket.hand.R";
    const PropReport report = it.hold(rod(), {}, socket);
    validate(it.scene);
    EXPECT_EQ(report.fingers, 5);
    EXPECT_EQ(it.scene.skins[0].inverse_binds, before.skins[0].inverse_binds);
    EXPECT_EQ(it.scene.meshes[0].surfaces[0].positions, before.meshes[0].surfaces[0].positions);
    EXPECT_LT(length(it.scene.nodes[report.node].rest.translation), 0.016f);
    EXPECT_TRUE(near(it.scene.nodes[report.node].rest.rotation * axis_y, axis_y, 1e-3f));

    it.scene.clips.push_back(before.clips[0]);
    keep_hands_closed(it.scene, it.wearer.body);
    for (const Pose& pose : {rest_pose(it.scene).local, pose_at(it.scene, it.scene.clips[0], 0.3f),
                             pose_at(it.scene, it.scene.clips.back(), 0.3f)}) {
      const std::vector<Transform> world = world_transforms(it.scene, pose);
      const NodeIndex joint = it.wearer.body[finger_role(side, Finger::middle, 2)];
      const Vec3 at = local_point(world[report.node], world[joint].translation);
      EXPECT_GT(length(horizontal(at)), 0.015f);
      EXPECT_LT(length(horizontal(at)), 0.04f);
    }
  }
}

TEST(Props, ASwingThroughTheBodyIsTimed) {
  Carrier it(performing(1, [](float time_s, Poser& pose) {
    pose.turn(Role::right_lower_arm, axis_y, time_s > 0.5f ? 90 : 0);
  }));
  EXPECT_THAT(Carrier(it).hold(rod(), {.size = 0.1f}, "socket.hand.R").strikes, testing::IsEmpty());
  // Tilted back, it points at the chest once the elbow has bent.
  const PropReport report = it.hold(rod(), {.tilt_rad = radians(-30)}, "socket.hand.R");
  ASSERT_EQ(report.strikes.size(), 1);
  EXPECT_GT(report.strikes[0].time_s, 0.5f);
  EXPECT_THAT(it.warnings, testing::Contains(HasSubstr("through the body at")));
}

TEST(Props, WrongSocketsAreRefused) {
  Carrier it(make_mannequin());
  EXPECT_THAT(error_of([&] { it.attach(pack(), {}, "socket.tail"); }), HasSubstr("socket.back"));
  EXPECT_THAT(error_of([&] { it.hold(rod(), {}, "socket.back"); }), HasSubstr("--attach"));
  it.hold(rod(), {}, "socket.hand.R");
  EXPECT_THAT(error_of([&] { it.hold(rod(), {}, "socket.hand.R"); }), HasSubstr("already holds"));
}

TEST(Props, SettingsBesideAnItemAreUsed) {
  const TemporaryFolder folder;
  Carrier it(make_mannequin());
  write_files(encode_scene(rod().source, folder.path() / "rod.glb", {}, it.warnings));
  const PropRequest request =
      prop_request(to_string(folder.path() / "rod.glb@socket.hand.L"), true);
  write_file(folder.path() / "rod.toml", "size = 'big'");
  const auto add = [&] { return add_prop(it.scene, it.wearer, request, {}, it.warnings); };
  EXPECT_THAT(error_of(add), HasSubstr("rod.toml: line 1: size"));
  write_file(folder.path() / "rod.toml", "size = 0.25");
  const PropReport report = add();
  EXPECT_EQ(report.size, 0.25f);
  EXPECT_EQ(report.socket, "socket.hand.L");
}

}  // namespace
}  // namespace ossa

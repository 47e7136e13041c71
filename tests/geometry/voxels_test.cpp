#include "ossa/geometry/voxels.h"

#include <gtest/gtest.h>

#include "support/tubes.h"

namespace ossa {
namespace {

VoxelSolid solid_of(const Tubes& tubes, const VoxelOptions& options = {.resolution = 80}) {
  return voxelise(tubes.positions, tubes.triangles, options);
}

const Tubes trunk = Tubes().add({-1, 0, 0}, {1, 0, 0}, 0.25f);

TEST(Voxels, FillAClosedShellAndKnowItsDepth) {
  const VoxelSolid solid = solid_of(trunk);
  const float cell = solid.grid.cell_size;
  EXPECT_NEAR(solid.count() * cell * cell * cell, 2 * pi * square(0.25f + cell / 2), 0.02f);
  const std::vector<float> depths = voxel_depths(solid);
  EXPECT_NEAR(depths[solid.at(Vec3(0))], 0.25f, cell / 2);
  EXPECT_NEAR(depths[solid.at(Vec3(0.9f, 0, 0))], 0.1f, cell / 2);
  EXPECT_GT(std::ranges::min(depths), 0);
  EXPECT_NEAR(length_outside(solid, {0, 0, 0}, {0, 1, 0}), 0.75f, 2 * cell);
  EXPECT_NEAR(solid.centre(nearest_voxel(solid, {0, 3, 0})).y, 0.25f, cell);
  EXPECT_EQ(nearest_voxel(solid, {0, 0.4f, 0}, 0.05f), none);
}

TEST(Voxels, IgnoreWindingAndInnerSurfaces) {
  Tubes messy = trunk;
  messy.add({-0.5f, 0, 0}, {0.5f, 0, 0}, 0.1f);
  for (std::size_t t = 0; t < messy.triangles.size(); t += 3) {
    std::swap(messy.triangles[t][0], messy.triangles[t][1]);
  }
  EXPECT_EQ(solid_of(messy).cells, solid_of(trunk).cells);
}

TEST(Voxels, FillBehindHoles) {
  const VoxelSolid open = solid_of(Tubes().add({-1, 0, 0}, {1, 0, 0}, 0.25f, false));
  EXPECT_NE(open.at(Vec3(0.6f, 0, 0)), none) << "the dent is shallower than the hole is wide";
  EXPECT_NEAR(voxel_depths(open)[open.at(Vec3(0))], 0.25f, 0.02f);
}

TEST(Voxels, KeepAnOpenSheetThin) {
  const VoxelSolid sheet = solid_of({{{0, 0, 0}, {1, 0, 1}, {0, 1, 0}}, {{0, 1, 2}}});
  EXPECT_NE(sheet.at(Vec3(0.3f)), none);
  EXPECT_LT(std::ranges::max(voxel_depths(sheet)), sheet.grid.cell_size);
  EXPECT_EQ(solid_of({}).count(), 0);
}

TEST(Voxels, CutFlatAtTheSidesOfABox) {
  const VoxelSolid part =
      solid_of(trunk, {.resolution = 40, .box = {Vec3(-0.1f, -1, -1), Vec3(0.1f, 1, 1)}});
  EXPECT_NE(part.at(Vec3(0.09f, 0, 0)), none);
  EXPECT_EQ(part.at(Vec3(0, 0.5f, 0)), none);
}

TEST(Voxels, PathsGoRoundAGap) {
  Tubes fork;
  fork.add({-0.14f, 0, 0}, {-0.14f, 2, 0}, 0.1f).add({0.14f, 0, 0}, {0.14f, 2, 0}, 0.1f);
  const auto across = [](const VoxelSolid& solid, const VoxelPathOptions& options = {}) {
    const std::array source{solid.at(Vec3(-0.14f, 1.9f, 0))};
    return voxel_paths(solid, source, options).distances[solid.at(Vec3(0.14f, 1.9f, 0))];
  };
  EXPECT_EQ(across(solid_of(fork)), infinity);
  fork.add({-0.14f, 0, 0}, {0.14f, 0, 0}, 0.1f);
  EXPECT_NEAR(across(solid_of(fork)), 3.75f, 0.15f);
  EXPECT_EQ(across(solid_of(fork), {.limit = 3}), infinity);
}

}  // namespace
}  // namespace ossa

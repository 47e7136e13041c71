#include <gmock/gmock.h>

#include "ossa/geometry/nearest.h"
#include "ossa/geometry/topology.h"
#include "ossa/geometry/weld.h"

namespace ossa {
namespace {

using testing::ElementsAre;

// A square that is split along its diagonal, and a triangle apart from it.
const std::vector<Vec3> points{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {1e-7f, 0, 0}, {1, 1, 0},
                               {0, 1, 0}, {5, 0, 0}, {6, 0, 0}, {5, 1, 0}};
const std::vector<Triangle> triangles{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 1}};

TEST(Weld, JoinsCopiesAndDropsWhatCollapses) {
  const WeldedMesh mesh = weld(points, triangles, 1e-5f);
  EXPECT_THAT(mesh.welded, ElementsAre(0, 1, 2, 0, 2, 3, 4, 5, 6));
  EXPECT_THAT(mesh.first, ElementsAre(0, 1, 2, 5, 6, 7, 8));
  EXPECT_EQ(mesh.triangles.size(), 3);

  const Neighbours neighbours = find_neighbours(mesh.positions.size(), mesh.triangles);
  EXPECT_THAT(neighbours.of(0), ElementsAre(1, 2, 3));
  EXPECT_THAT(find_shells(neighbours).of_vertex, ElementsAre(0, 0, 0, 0, 1, 1, 1));
  EXPECT_FLOAT_EQ(vertex_areas(mesh.positions, mesh.triangles)[0], 1 / 3.0f);
  EXPECT_EQ(vertex_normals(mesh.positions, mesh.triangles)[0], axis_z);
}

TEST(NearestSurface, FindsFacesEdgesAndCorners) {
  const NearestSurface nearest(points, triangles);
  EXPECT_EQ(nearest.to({0.75f, 0.25f, 2})->position, Vec3(0.75f, 0.25f, 0));
  EXPECT_EQ(nearest.to({2, 0.5f, 0})->position, Vec3(1, 0.5f, 0));
  EXPECT_EQ(nearest.to({8, -1, 0})->weights, Vec3(0, 1, 0));
  EXPECT_EQ(nearest.to({2, 2, 0})->triangle, 0) << "a tie goes to the lowest index";
  EXPECT_FALSE(nearest.to({3, 0, 0}, 1));
  const auto apart = [](const NearestPoint& it) { return it.triangle == 2; };
  EXPECT_EQ(nearest.to({0, 0, 0}, infinity, apart)->distance, 5);
}

TEST(NearestSurface, PairsMirroredPoints) {
  const std::vector<Vec3> loose{{0, 0, 0}, {2, 0, 0}, {1, 1, 0}, {3, 1, 0}};
  EXPECT_THAT(mirror_points(loose, {1, 0, 0}, axis_x, 0.01f), ElementsAre(1, 0, 2, none));
}

}  // namespace
}  // namespace ossa

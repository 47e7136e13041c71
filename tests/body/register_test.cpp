#include "ossa/body/morph/register.h"

#include <gtest/gtest.h>

#include "ossa/body/morph/attach.h"
#include "ossa/body/morph/folds.h"

namespace ossa {
namespace {

using namespace morphing;

/// Adds a sheet of `across` by `along` squares, over the unit square of `place`.
void add_sheet(WeldedMesh& mesh, VertexIndex across, VertexIndex along,
               const std::function<Vec3(float u, float v)>& place) {
  const VertexIndex first = mesh.positions.size();
  for (VertexIndex y = 0; y <= along; ++y) {
    for (VertexIndex x = 0; x <= across; ++x) {
      mesh.positions.push_back(place(1.0f * x / across, 1.0f * y / along));
      const VertexIndex v = first + y * (across + 1) + x;
      if (x == across || y == along) continue;
      mesh.triangles.push_back({v, v + 1, v + across + 2});
      mesh.triangles.push_back({v, v + across + 2, v + across + 1});
    }
  }
}

/// An upright tube 0.4 m long.
WeldedMesh tube(VertexIndex around, VertexIndex along, const std::function<float(float y)>& radius,
                float x = 0) {
  WeldedMesh mesh;
  add_sheet(mesh, around, along, [&](float u, float v) {
    const float r = radius(0.4f * v);
    return Vec3(x + r * std::sin(2 * pi * u), 0.4f * v, r * std::cos(2 * pi * u));
  });
  return weld(mesh.positions, mesh.triangles, 1e-5f);
}

WeldedMesh joined(WeldedMesh a, const WeldedMesh& b) {
  const VertexIndex first = a.positions.size();
  a.positions.insert(a.positions.end(), b.positions.begin(), b.positions.end());
  for (const auto [i, j, k] : b.triangles) a.triangles.push_back({first + i, first + j, first + k});
  return a;
}

TEST(Register, TakesABulgeButNotFoldsHoweverFineTheMeshIs) {
  const auto bulge = [](float y) { return 0.06f + 0.02f * std::sin(pi * y / 0.4f); };
  const WeldedMesh sleeve =
      tube(48, 200, [&](float y) { return bulge(y) + 0.002f * std::sin(2 * pi * y / 0.016f); });
  for (const VertexIndex along : {30, 130}) {
    const WeldedMesh arm = tube(24, along, [](float) { return 0.06f; });
    for (const Vec3 p : register_surface(arm, sleeve)) {
      if (std::abs(p.y - 0.2f) < 0.15f) {
        ASSERT_NEAR(length(horizontal(p)), bulge(p.y), along > 100 ? 0.0008f : 0.0015f);
      }
    }
  }
}

TEST(Register, NeverCrossesAGap) {
  const auto thigh = [](float x) { return tube(24, 20, [](float) { return 0.06f; }, x); };
  // The inside of the right thigh starts nearer to the target's left thigh than to its own.
  const WeldedMesh moving = joined(thigh(-0.07f), thigh(0.07f));
  const std::vector<Vec3> moved = register_surface(moving, joined(thigh(-0.095f), thigh(0.045f)));
  for (std::size_t v = 0; v < moved.size(); ++v) {
    const float centre = moving.positions[v].x < 0 ? -0.095f : 0.045f;
    ASSERT_NEAR(length(horizontal(moved[v]) - centre * axis_x), 0.06f, 0.002f);
  }
}

TEST(Register, HiddenPartsFollowTheSkin) {
  const auto closed = [](float scale) {
    return [scale](float y) { return scale * std::sqrt(std::max(y * (0.4f - y), 0.0f)); };
  };
  WeldedMesh tongue;
  add_sheet(tongue, 2, 2,
            [](float u, float v) { return Vec3(0.01f * u, 0.2f + 0.01f * v, 0.05f); });
  const WeldedMesh head = joined(tube(24, 20, closed(0.3f)), tongue);
  const Vec3 moved = register_surface(head, tube(30, 30, closed(0.4f))).back();
  EXPECT_NEAR(moved.z - head.positions.back().z, 0.02f, 0.003f);
}

TEST(Folds, AreFoundAndMendedWhereTheyAre) {
  WeldedMesh sheet;
  add_sheet(sheet, 20, 20, [](float u, float v) { return Vec3(u, v, 0); });
  std::vector<Vec3> moved = sheet.positions;
  moved[220].x += 0.2f;
  EXPECT_FALSE(folded_triangles(sheet, moved).empty());
  mend_folds(sheet, moved);
  EXPECT_TRUE(folded_triangles(sheet, moved).empty());
  EXPECT_EQ(moved[22], sheet.positions[22]);
}

TEST(Attach, KeepsLipsApartThoughTheMouthIsOutOfLine) {
  const auto mouth = [](float line, VertexIndex rows) {
    WeldedMesh mesh;
    for (const float side : {1.0f, -1.0f}) {
      add_sheet(mesh, 40, rows, [&](float u, float v) {
        const float y = side > 0 ? 0.04f * v : 0.04f * (v - 1);
        return Vec3(0.13f * u, line + y + side * 1e-4f, 0);
      });
    }
    return mesh;
  };
  const WeldedMesh source = mouth(0, 20);
  const WeldedMesh mesh = mouth(0.002f, 27);
  const auto attached = attach_vertices(mesh, source, 0.1f);
  for (std::size_t v = 0; v < attached.size(); ++v) {
    ASSERT_EQ(attached[v]->triangle < source.triangles.size() / 2, v < attached.size() / 2) << v;
  }
}

}  // namespace
}  // namespace ossa

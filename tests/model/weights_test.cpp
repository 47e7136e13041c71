#include "ossa/model/weights.h"

#include <gtest/gtest.h>

#include "ossa/model/edit.h"
#include "support/bodies.h"
#include "support/posed.h"

namespace ossa {
namespace {

TEST(Weights, KeepsTheHeaviestAndNormalises) {
  Weights weights{{7, 1}, {3, 0}, {5, 3}, {9, 0.5f}};
  keep_heaviest(weights, 2);
  EXPECT_EQ(weights, (Weights{{5, 0.75f}, {7, 0.25f}}));
  EXPECT_EQ(weight_difference(weights, {{5, 0.5f}, {1, 0.5f}}), 1);
}

TEST(Weights, AJointNewToTheSkinIsBoundWhereItStands) {
  Scene scene = walker();
  const Vec3 before = posed_at(scene, nullptr, 0).points[0].position;
  const NodeIndex added =
      add_node(scene, {"extra", scene.skins[0].joints[3], {{0.1f, 0.2f, 0.3f}}, NodeKind::joint});
  std::vector<Weights> weights = skin_weights(scene);
  weights[0] = {{added, 1}};
  set_skin_weights(scene, weights);

  EXPECT_EQ(skin_weights(scene), weights);
  EXPECT_LT(distance(posed_at(scene, nullptr, 0).points[0].position, before), 1e-6f);
}

}  // namespace
}  // namespace ossa

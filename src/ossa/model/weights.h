#pragma once

#include <span>
#include <vector>

#include "ossa/model/scene.h"

namespace ossa {

// Skin weights in the form that is easy to edit: by node, and for the whole scene at once.

struct JointWeight {
  NodeIndex joint = none;
  float weight = 0;

  bool operator==(const JointWeight&) const = default;
};

/// One vertex's influences, in any order, with no joint twice.
using Weights = std::vector<JointWeight>;

/// What every engine can play.
inline constexpr int usual_influences = 4;

float weight_of(const Weights& weights, NodeIndex joint);
/// The joint with the largest weight, or `none`.
NodeIndex heaviest_joint(const Weights& weights);
/// The summed difference: 0 for equal weights, 2 for ones that share no joint.
float weight_difference(const Weights& a, const Weights& b);

void add_weight(Weights& weights, NodeIndex joint, float weight);
void add_weights(Weights& weights, const Weights& others, float scale = 1);
/// Keeps the `most` heaviest above zero, heaviest first, and makes their sum 1.
void keep_heaviest(Weights& weights, int most = usual_influences);

/// Whether any vertex has weight on the node.
bool moves_skin(const Scene& scene, NodeIndex joint);

/// The weights of every vertex, in the order of `skin_points`; none where a mesh has no skin.
std::vector<Weights> skin_weights(const Scene& scene);

/// Stores weights given in that order in every mesh that has a skin. A joint that a skin lacks is
/// added to it, bound as it stands in the bind pose.
void set_skin_weights(Scene& scene, std::span<const Weights> weights);

}  // namespace ossa

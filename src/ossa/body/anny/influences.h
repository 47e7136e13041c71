#pragma once

#include "ossa/body/anny/model.h"

namespace ossa::anny {

/// Gives one joint all the weight that another had.
void hand_over(Weights& weights, int from, int to);

/// Brings each point's weights, of which ANNY has up to nine, down to four that sum to 1. Dropping
/// the lightest would crease the shoulder, where several small weights share one motion. So a
/// weight is instead handed to the bone that moves the point most nearly as its own bone does.
void limit_influences(Model& model);

}  // namespace ossa::anny

#pragma once

#include "ossa/humanoid/reference.h"
#include "ossa/perform/face/face.h"

namespace ossa::perform {

/// Lays a small dark mouth on the face, as a mesh that hangs from the head, and returns its shapes:
/// the vowels and a few moods. At rest it is a hairline. Where the head has no surface to lay it
/// on, nothing is added and the list is empty. For `height`, see FaceOptions::card_height.
std::vector<Expression> add_mouth_card(Scene& scene, NodeIndex head, const ReferencePose& reference,
                                       std::optional<float> height);

}  // namespace ossa::perform

#pragma once

#include "ossa/perform/face/face.h"

namespace ossa::perform {

// The conventions by which characters name the shapes of a face. Each function lists those that
// the scene has, under VRM 1.0's names in lower case: "aa", "blink", "happy".

/// The expressions of a VRM 0.x or 1.0, as far as they are bound to morphs.
std::vector<Expression> vrm_shapes(const Scene& scene, Warnings& warnings);

/// Morphs that are named for vowels under one prefix, such as "viseme_aa" or "Fcl_MTH_A".
std::vector<Expression> viseme_shapes(const Scene& scene);

/// Mixes of ARKit's 52 shapes.
std::vector<Expression> arkit_shapes(const Scene& scene);

/// "aa" for a morph such as "mouthOpen", blinks, and moods by the words in morphs' names.
std::vector<Expression> loosely_named_shapes(const Scene& scene);

/// "happy" for "smiles", "angry" for "mad"; empty for a word that is none of the five moods.
std::string_view mood_of(std::string_view word);

}  // namespace ossa::perform

#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/model/humanoid.h"
#include "ossa/model/scene.h"
#include "ossa/perform/face/vowel.h"

namespace ossa::perform {

/// What moves when a character speaks, in the order in which they are looked for.
enum class MouthDriver { profile, vrm, visemes, arkit, mouth_open, jaw, card, nothing };

/// As reports spell them.
inline constexpr std::array<std::string_view, 8> mouth_driver_names{
    "profile", "vrm", "visemes", "arkit", "mouthOpen", "jaw", "card", "none"};

/// A shape of the face as a profile gives it: a vowel's name, "blink", or an expression's name.
struct NamedFaceShape {
  std::string name;
  std::vector<MorphWeight> morphs;
};

struct FaceOptions {
  /// Each replaces the shape that would have been found. An unknown morph is an Error.
  std::vector<NamedFaceShape> shapes;
  bool allow_card = true;  ///< Without it the scene is never changed.
  /// Where the card goes, as a share of the head's height from its chin; found if not given.
  std::optional<float> card_height;
};

struct MorphBind {
  MorphIndex morph = none;
  float weight = 0;
  bool is_binary = false;  ///< All or nothing, as a mouth that is swapped for another is.
};
using FaceShape = std::vector<MorphBind>;

struct Expression {
  std::string name;  ///< In lower case.
  FaceShape shape;
  /// How much of the blinks and of the vowels it takes away at full weight.
  float hides_blink = 0;
  float hides_mouth = 0;
};

struct JawBind {
  NodeIndex node = none;
  Quat closed;   ///< Local.
  Vec3 open{0};  ///< The rotation vector, in the parent's space, that opens it fully.
};

/// How one character's face is moved. Made once.
struct Face {
  MouthDriver driver = MouthDriver::nothing;
  std::array<FaceShape, vowel_count> vowels;
  FaceShape blink;  ///< Empty where the character has no eyelids to close.
  JawBind jaw;      ///< Has a node only for MouthDriver::jaw.
  std::vector<Expression> expressions;
  std::vector<MorphIndex> morphs;  ///< Every morph that the above can move, ascending.
};

/// Finds what the character has. For a mouth card it appends a node, a mesh, a material and morphs
/// to the scene, and changes no index; so call it before compiling clips or making a Skinner.
Face bind_face(Scene& scene, const Humanoid& body, const FaceOptions& options, Warnings& warnings);

/// The position in `face.expressions` of one such as "happy", "sad", "angry", "surprised" or
/// "relaxed", of a synonym such as "smile", or of any other expression or morph that the character
/// has. Otherwise `none`.
int find_expression(const Face& face, std::string_view name);

/// The face on one frame.
struct FaceState {
  struct Shown {
    int expression = none;
    float weight = 0;
  };

  MouthShape mouth{};
  float blink = 0;
  std::array<Shown, 2> expressions;  ///< Two, so that one can fade into the next.
};

/// Adds the state to the morph weights that a clip or the rest pose gave, up to 1, and sets the
/// jaw's local rotation. Allocates nothing.
void apply_face(const Face& face, const FaceState& state, std::span<Transform> local,
                std::span<float> morph_weights);

}  // namespace ossa::perform

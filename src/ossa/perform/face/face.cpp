#include "ossa/perform/face/face.h"

#include "ossa/base/text.h"
#include "ossa/model/skin_points.h"
#include "ossa/perform/face/card.h"
#include "ossa/perform/face/shapes.h"

namespace ossa::perform {
namespace {

/// A jaw's turn on a wide "ah".
constexpr float jaw_open_deg = 12;

const Expression* shape_named(std::span<const Expression> shapes, std::string_view name) {
  const auto found = std::ranges::find(shapes, name, &Expression::name);
  return found == shapes.end() ? nullptr : &*found;
}

bool is_vowel(std::string_view name) { return std::ranges::count(vowel_names, name) > 0; }

bool has_vowel(std::span<const Expression> shapes) {
  return std::ranges::any_of(shapes, is_vowel, &Expression::name);
}

std::vector<Expression> profile_shapes(const Scene& scene, const FaceOptions& options) {
  std::vector<Expression> shapes;
  for (const auto& [name, morphs] : options.shapes) {
    FaceShape& shape = shapes.emplace_back(Expression{lower_case(name)}).shape;
    for (const auto& [morph, weight] : morphs) {
      const std::size_t before = shape.size();
      std::vector<std::string> known;
      for (MorphIndex m = 0; m < std::ssize(scene.morphs); ++m) {
        known.push_back(scene.morphs[m].name);
        if (known.back() == morph) shape.push_back({m, weight});
      }
      if (shape.size() > before) continue;
      fail("face shape \"{}\": the character has no morph \"{}\"; it has {}", name, morph,
           known.empty() ? "none at all" : join(known));
    }
  }
  return shapes;
}

/// Empty unless the jaw moves something that can be seen.
JawBind bind_jaw(const Scene& scene, NodeIndex jaw, const ReferencePose& reference) {
  if (jaw == none || scene.nodes[jaw].parent == none) return {};
  const auto is_moved = [&](const SkinPoint& point) {
    return point.owner != none && descends_from(scene, point.owner, jaw);
  };
  if (std::ranges::none_of(skin_points(scene, world_matrices(scene, reference.local)), is_moved)) {
    return {};
  }
  const Transform& parent = reference.world[scene.nodes[jaw].parent];
  const Quat drop = turn_about(axis_x, radians(jaw_open_deg));
  return {jaw, reference.modelled[jaw].rotation,
          to_rotation_vector(local_rotation(parent, drop * parent.rotation))};
}

/// For a character without a morph to speak with. Returns the card's shapes, if it gets one.
std::vector<Expression> improvise_mouth(Scene& scene, const Humanoid& body,
                                        const FaceOptions& options, Face& face) {
  const ReferencePose reference = reference_pose(scene, body);
  face.jaw = bind_jaw(scene, body[Role::jaw], reference);
  if (face.jaw.node != none) face.driver = MouthDriver::jaw;
  if (face.jaw.node != none || !options.allow_card || !body.has(Role::head)) return {};
  return add_mouth_card(scene, body[Role::head], reference, options.card_height);
}

/// A vowel that has no shape of its own opens "aa" as far as it drops the jaw.
FaceShape vowel_shape(std::span<const Expression> shapes, int vowel) {
  if (const Expression* own = shape_named(shapes, vowel_names[vowel])) return own->shape;
  const Expression* widest = shape_named(shapes, "aa");
  FaceShape shape = widest != nullptr ? widest->shape : FaceShape();
  MouthShape mouth{};
  mouth[vowel] = 1;
  for (MorphBind& bind : shape) bind.weight *= openness(mouth);
  return shape;
}

/// Of shapes with one name, the first counts. Every morph is an expression by its own name too.
void sort_shapes(const Scene& scene, std::vector<Expression> shapes, Face& face) {
  for (int v = 0; v < vowel_count; ++v) face.vowels[v] = vowel_shape(shapes, v);
  if (const Expression* blink = shape_named(shapes, "blink")) face.blink = blink->shape;
  for (MorphIndex m = 0; m < std::ssize(scene.morphs); ++m) {
    if (scene.morphs[m].kind != MorphKind::expression || scene.morphs[m].name.empty()) continue;
    shapes.push_back({lower_case(scene.morphs[m].name), {{m, 1}}});
  }
  for (Expression& shape : shapes) {
    for (const MorphBind& bind : shape.shape) face.morphs.push_back(bind.morph);
    if (shape_named(face.expressions, shape.name) == nullptr) {
      face.expressions.push_back(std::move(shape));
    }
  }
  std::ranges::sort(face.morphs);
  face.morphs.erase(std::ranges::unique(face.morphs).begin(), face.morphs.end());
}

void add_shape(const FaceShape& shape, float weight, std::span<float> morph_weights) {
  if (weight <= 0) return;
  for (const MorphBind& bind : shape) {
    float& own = morph_weights[bind.morph];
    const float shown = bind.is_binary ? std::round(weight) : weight;
    own = std::min(own + shown * bind.weight, std::max({own, bind.weight, 1.0f}));
  }
}

}  // namespace

Face bind_face(Scene& scene, const Humanoid& body, const FaceOptions& options, Warnings& warnings) {
  if (options.card_height && !(*options.card_height > 0 && *options.card_height < 1)) {
    fail("the mouth card's height is {}, and must lie between 0, the chin, and 1, the crown",
         *options.card_height);
  }
  Face face;
  std::vector<Expression> shapes;
  const auto take = [&](MouthDriver driver, std::vector<Expression> found) {
    if (face.driver == MouthDriver::nothing && has_vowel(found)) face.driver = driver;
    std::ranges::move(found, std::back_inserter(shapes));
  };
  take(MouthDriver::profile, profile_shapes(scene, options));
  take(MouthDriver::vrm, vrm_shapes(scene, warnings));
  take(MouthDriver::visemes, viseme_shapes(scene));
  take(MouthDriver::arkit, arkit_shapes(scene));
  take(MouthDriver::mouth_open, loosely_named_shapes(scene));
  if (face.driver == MouthDriver::nothing) {
    take(MouthDriver::card, improvise_mouth(scene, body, options, face));
  }
  if (face.driver == MouthDriver::nothing && options.allow_card) {
    warn(warnings, "the character has no mouth shapes, no jaw and no face to put a mouth card on");
  }
  sort_shapes(scene, std::move(shapes), face);
  return face;
}

int find_expression(const Face& face, std::string_view name) {
  const std::string wanted = lower_case(name);
  const Expression* found = shape_named(face.expressions, wanted);
  if (found == nullptr) found = shape_named(face.expressions, mood_of(wanted));
  return found != nullptr ? static_cast<int>(found - face.expressions.data()) : none;
}

void apply_face(const Face& face, const FaceState& state, std::span<Transform> local,
                std::span<float> morph_weights) {
  float blink = state.blink, mouth = 1;
  for (const auto& [index, weight] : state.expressions) {
    if (index == none) continue;
    const Expression& expression = face.expressions[index];
    add_shape(expression.shape, weight, morph_weights);
    blink -= state.blink * weight * expression.hides_blink;
    mouth -= weight * expression.hides_mouth;
  }
  add_shape(face.blink, blink, morph_weights);
  for (int v = 0; v < vowel_count; ++v) {
    add_shape(face.vowels[v], mouth * state.mouth[v], morph_weights);
  }
  if (face.jaw.node == none) return;
  local[face.jaw.node].rotation =
      from_rotation_vector(openness(state.mouth) * face.jaw.open) * face.jaw.closed;
}

}  // namespace ossa::perform

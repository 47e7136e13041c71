#include <map>

#include "ossa/base/split.h"
#include "ossa/base/text.h"
#include "ossa/perform/face/shapes.h"

namespace ossa::perform {
namespace {

using Words = std::vector<std::string>;

/// In lower case, without numbers, and with sides spelt alike: both "blendShape1.eyeBlink_L" and
/// "eyeBlinkLeft" end in "eye", "blink", "l".
Words words_of(std::string_view name) {
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_letter = [&](char c) {
    return is_small(c) || is_capital(c) || static_cast<unsigned char>(c) >= 0x80;
  };
  Words words;
  char last = ' ';
  for (const char c : name) {
    if (is_letter(c) && (!is_letter(last) || (is_small(last) && is_capital(c))))
      words.emplace_back();
    if (is_letter(c)) words.back() += c;
    last = c;
  }
  for (std::string& word : words) {
    word = lower_case(word);
    if (word == "left" || word == "right") word.resize(1);
  }
  return words;
}

struct NamedMorph {
  MorphIndex morph;
  Words words;

  /// Whether its last words, run together, are `ending`.
  bool ends_in(std::string_view ending) const {
    for (auto word = words.rbegin(); word != words.rend() && !ending.empty(); ++word) {
      if (!ending.ends_with(*word)) return false;
      ending.remove_suffix(word->size());
    }
    return ending.empty();
  }
};

std::vector<NamedMorph> face_morphs(const Scene& scene) {
  std::vector<NamedMorph> morphs;
  for (MorphIndex m = 0; m < std::ssize(scene.morphs); ++m) {
    Words words = words_of(scene.morphs[m].name);
    if (scene.morphs[m].kind == MorphKind::expression && !words.empty()) {
      morphs.push_back({m, std::move(words)});
    }
  }
  return morphs;
}

/// Adds the morphs that end so or, failing those, the left and right ones. Says whether it did.
bool add_morphs(std::span<const NamedMorph> morphs, std::string_view ending, float weight,
                FaceShape& shape) {
  const std::size_t before = shape.size();
  const auto add = [&](const std::string& wanted) {
    for (const NamedMorph& named : morphs) {
      if (named.ends_in(wanted)) shape.push_back({named.morph, weight});
    }
  };
  add(std::string(ending));
  if (shape.size() == before) {
    for (const char* side : {"l", "r"}) add(std::string(ending) + side);
  }
  return shape.size() > before;
}

FaceShape first_of(std::span<const NamedMorph> morphs, std::string_view endings) {
  FaceShape shape;
  for (const std::string_view ending : split_list(endings)) {
    if (add_morphs(morphs, ending, 1, shape)) break;
  }
  return shape;
}

void drop_empty(std::vector<Expression>& shapes) {
  std::erase_if(shapes, [](const Expression& it) { return it.shape.empty(); });
}

/// Each mood's name, then the starts of the words that mean it.
constexpr std::array<std::string_view, 5> moods{
    "happy, happi, joy, smil, grin, laugh, glad", "angry, anger, angri, mad, furious, scowl",
    "sad, sorrow, unhappy, frown", "surprised, surp, shock, astonish, amaze",
    "relaxed, relax, calm"};

/// The morphs with a word for that mood. One for the whole face is taken before those for parts.
FaceShape mood_shape(std::span<const NamedMorph> morphs, std::string_view mood) {
  FaceShape parts;
  for (const auto& [morph, words] : morphs) {
    if (std::ranges::count(words, mood, mood_of) == 0) continue;
    if (words.size() == 1 || std::ranges::count(words, "all") > 0) return {{morph, 1}};
    parts.push_back({morph, 1});
  }
  return parts;
}

struct Recipe {
  std::string_view name;
  std::vector<std::pair<std::string_view, float>> parts;
};

}  // namespace

std::string_view mood_of(std::string_view word) {
  for (const std::string_view mood : moods) {
    const std::vector<std::string_view> starts = split_list(mood);
    const auto fits = [&](std::string_view start) {
      // Three letters start too many other words.
      return start.size() > 3 ? word.starts_with(start) : word == start;
    };
    if (std::ranges::any_of(starts, fits)) return starts.front();
  }
  return {};
}

std::vector<Expression> viseme_shapes(const Scene& scene) {
  constexpr std::array<std::string_view, vowel_count> spellings{
      "aa, ah, a, あ", "ih, i, い", "ou, uu, oo, u, う", "ee, eh, e, え", "oh, o, お"};
  std::map<Words, std::vector<NamedMorph>> by_prefix;
  for (const auto& [morph, words] : face_morphs(scene)) {
    by_prefix[{words.begin(), words.end() - 1}].push_back({morph, {words.back()}});
  }
  std::vector<Expression> best;
  for (const auto& [prefix, morphs] : by_prefix) {
    std::vector<Expression> shapes;
    shapes.reserve(vowel_count);
    for (int v = 0; v < vowel_count; ++v) {
      shapes.push_back({std::string(vowel_names[v]), first_of(morphs, spellings[v])});
    }
    drop_empty(shapes);
    // A series that is merely lettered has an A and an E, but does not get as far as O.
    const bool is_rounded = std::ranges::any_of(shapes, [](auto& it) { return it.name[0] == 'o'; });
    if (is_rounded && shapes.size() > std::max<std::size_t>(best.size(), 1)) best = shapes;
  }
  return best;
}

std::vector<Expression> arkit_shapes(const Scene& scene) {
  const std::vector<NamedMorph> morphs = face_morphs(scene);
  if (first_of(morphs, "jawopen").empty()) return {};
  // clang-format off
  const std::vector<Recipe> recipes{
      {"aa", {{"jawopen", 0.6f}, {"mouthlowerdown", 0.25f}, {"mouthupperup", 0.15f}}},
      {"ih", {{"jawopen", 0.12f}, {"mouthstretch", 0.35f}, {"mouthsmile", 0.25f},
              {"mouthlowerdown", 0.35f}, {"mouthupperup", 0.25f}}},
      {"ou", {{"jawopen", 0.15f}, {"mouthpucker", 0.8f}, {"mouthfunnel", 0.35f}}},
      {"ee", {{"jawopen", 0.3f}, {"mouthstretch", 0.4f}, {"mouthsmile", 0.12f},
              {"mouthlowerdown", 0.35f}, {"mouthupperup", 0.2f}}},
      {"oh", {{"jawopen", 0.42f}, {"mouthfunnel", 0.5f}, {"mouthpucker", 0.45f}}},
      {"happy", {{"mouthsmile", 0.7f}, {"cheeksquint", 0.4f}, {"eyesquint", 0.3f}}},
      {"angry", {{"browdown", 0.9f}, {"nosesneer", 0.4f}, {"eyesquint", 0.4f}, {"mouthfrown", 0.3f}}},
      {"sad", {{"browinnerup", 0.8f}, {"mouthfrown", 0.7f}, {"mouthshruglower", 0.3f}}},
      {"surprised", {{"browinnerup", 0.7f}, {"browouterup", 0.8f}, {"eyewide", 0.7f},
                     {"jawopen", 0.2f}}},
      {"relaxed", {{"mouthsmile", 0.3f}, {"eyesquint", 0.3f}}}};
  // clang-format on
  std::vector<Expression> shapes;
  for (const auto& [name, parts] : recipes) {
    FaceShape& shape = shapes.emplace_back(Expression{std::string(name)}).shape;
    for (const auto& [part, weight] : parts) add_morphs(morphs, part, weight, shape);
  }
  drop_empty(shapes);
  return shapes;
}

std::vector<Expression> loosely_named_shapes(const Scene& scene) {
  const std::vector<NamedMorph> morphs = face_morphs(scene);
  std::vector<Expression> shapes{
      {"aa", first_of(morphs, "mouthopen, openmouth, jawdrop, visemeaa, aa")},
      {"blink", first_of(morphs, "eyeblink, blink, eyesclosed, eyeclosed, eyeclose, まばたき")}};
  for (const std::string_view words : moods) {
    const std::string_view mood = split_list(words).front();
    shapes.push_back({std::string(mood), mood_shape(morphs, mood)});
  }
  drop_empty(shapes);
  return shapes;
}

}  // namespace ossa::perform

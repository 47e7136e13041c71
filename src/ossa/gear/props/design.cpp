#include "ossa/gear/props/design.h"

#include <cctype>
#include <vector>

#include <fmt/ranges.h>

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/base/settings.h"
#include "ossa/base/text.h"
#include "ossa/gear/shell/design.h"

namespace ossa {
namespace {

constexpr int settings_version = 1;

struct KindHabits {
  std::string_view words;
  std::string_view worn_at;
  // Sizes: the usual one, and the range in which an item is taken to be modelled true to life.
  float usual, least, most;
};

/// In the order of PropKind.
constexpr std::array<KindHabits, prop_kind_names.size()> habits{{
    {"", "socket.back", 0.3f, 0.02f, 1.1f},
    {"sword blade katana sabre saber rapier scimitar axe mace hammer club", "socket.belt.L", 0.52f,
     0.2f, 0.75f},
    {"knife dagger wand", "socket.belt.R", 0.2f, 0.08f, 0.3f},
    {"staff spear halberd lance pike bow", "socket.back", 0.9f, 0.5f, 1.5f},
    {"shield buckler", "socket.back", 0.33f, 0.2f, 0.45f},
    {"pack rucksack knapsack", "socket.back", 0.26f, 0.15f, 0.4f},
    {"quiver", "socket.back", 0.38f, 0.25f, 0.45f},
    {"pouch purse bag holster flask", "socket.belt.R", 0.1f, 0.04f, 0.2f},
    {"hat cap fedora beret crown", "socket.head", 0.16f, 0.1f, 0.3f},
    {"helmet helm", "socket.head", 0.16f, 0.1f, 0.3f},
}};

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words(1);
  unsigned char last = 0;
  for (const unsigned char c : text) {
    const bool starts_word = std::isalpha(c) == 0 || (std::isupper(c) && std::islower(last));
    if (starts_word && !words.back().empty()) words.emplace_back();
    if (std::isalpha(c) != 0) words.back() += static_cast<char>(std::tolower(c));
    last = c;
  }
  return words;
}

template <class Enum>
Enum parse_choice(std::string_view text, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) fail("\"{}\" is not one of {}", text, fmt::join(names, ", "));
  return static_cast<Enum>(found - names.begin());
}

Vec3 parse_triple(std::string_view text, float most) {
  if (std::ranges::count(text, ',') != 2) fail("expected three numbers, such as [0, 0.5, 0]");
  Vec3 triple;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string_view number = text.substr(0, text.find(','));
    triple[axis] = parse_number(trim(number), -most, most);
    text.remove_prefix(std::min(number.size() + 1, text.size()));
  }
  return triple;
}

void take(PropDesign& design, const std::string& key, const std::string& value) {
  if (key == "kind") {
    design.kind = parse_choice<PropKind>(value, prop_kind_names);
  } else if (key == "socket") {
    design.socket = value;
  } else if (key == "size") {
    design.size = parse_number(value, 0.005f, 3);
  } else if (key == "turn") {
    design.turn = Quat(parse_triple(value, 360) * radians(1));
  } else if (key == "grip") {
    design.grip = parse_triple(value, 1e4f);
  } else if (key == "tilt") {
    design.tilt_rad = radians(parse_number(value, -180, 180));
  } else if (key == "shift") {
    design.shift = parse_triple(value, 0.5f);
  } else if (key == "straps") {
    design.straps = parse_choice<StrapKind>(value, strap_kind_names);
  } else if (key == "strap_width") {
    design.strap_width = parse_number(value, 0.003f, 0.05f);
  } else if (key == "strap_color") {
    design.strap_color = parse_hex_color(value);
  } else {
    fail(
        "is no setting; use kind, socket, size, turn, grip, tilt, shift, straps, strap_width or "
        "strap_color");
  }
}

}  // namespace

PropKind prop_kind_of(std::string_view name) {
  // "Longsword" is a sword, but "elbow" is no bow.
  constexpr std::size_t shortest_ending = 4;
  PropKind kind = PropKind::other;
  for (const std::string& word : words_of(name)) {
    for (std::size_t k = 1; k < habits.size(); ++k) {
      for (const std::string& known : words_of(habits[k].words)) {
        const bool ends_so = known.size() >= shortest_ending && word.ends_with(known);
        if (word == known || ends_so) kind = static_cast<PropKind>(k);
      }
    }
  }
  return kind;
}

PropDesign parse_prop_design(std::string_view toml, std::string_view name) {
  PropDesign design{.kind = prop_kind_of(name)};
  for (const SettingsTable& table : parse_settings(toml, settings_version)) {
    if (!table.name.empty()) {
      fail("line {}: an item's settings have no tables; remove [{}]", table.line, table.name);
    }
    for (const Setting& it : table.settings) {
      with_context(fmt::format("line {}: {}", it.line, it.key),
                   [&] { take(design, it.key, it.value); });
    }
  }
  return design;
}

std::string socket_for(const PropDesign& design, bool held) {
  // One file of settings serves a sword both in the hand and at the belt.
  if (!design.socket.empty() && design.socket.starts_with("socket.hand.") == held) {
    return design.socket;
  }
  if (held) return design.kind == PropKind::shield ? "socket.hand.L" : "socket.hand.R";
  return std::string(habits[static_cast<int>(design.kind)].worn_at);
}

float size_for(const PropDesign& design, float modelled) {
  const KindHabits& it = habits[static_cast<int>(design.kind)];
  return design.size.value_or(modelled >= it.least && modelled <= it.most ? modelled : it.usual);
}

}  // namespace ossa

#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace ossa::perform {

/// What a body can be asked to do: four loops, then four one-shots.
enum class Intent { idle, talk, walk, run, gesture, point, nod, react };

inline constexpr std::array all_intents{Intent::idle, Intent::talk,    Intent::walk,
                                        Intent::run,  Intent::gesture, Intent::point,
                                        Intent::nod,  Intent::react};
inline constexpr int intent_count = all_intents.size();

/// As files and reports spell them. Each is also the name of a procedural clip.
inline constexpr std::array<std::string_view, intent_count> intent_names{
    "idle", "talk", "walk", "run", "gesture", "point", "nod", "react"};

constexpr std::string_view intent_name(Intent intent) {
  return intent_names[static_cast<int>(intent)];
}

/// Only for the exact spelling.
constexpr std::optional<Intent> intent_named(std::string_view name) {
  for (const Intent intent : all_intents) {
    if (intent_name(intent) == name) return intent;
  }
  return std::nullopt;
}

/// The others play once, from a stand back to a stand.
constexpr bool is_loop(Intent intent) { return intent <= Intent::run; }
constexpr bool is_gait(Intent intent) { return intent == Intent::walk || intent == Intent::run; }

/// What a name says of the motion that it stands for.
struct NameMatch {
  Intent intent = Intent::idle;
  /// Lower is plainer: "Walk_Loop" is before "Stroll", and both before "Walk_Formal".
  int rank = 0;
  /// It is done in a way that cannot stand in for the plain one: "Crouch_Idle", "Walk_Backwards".
  bool is_variant = false;
};

/// Reads a name word by word, in any letter case and with any separators, endings and synonyms:
/// "Armature|Idle_Talking_Loop" is talk, "waves goodbye" gesture, "agreed" nod and "recoil" react.
std::optional<NameMatch> match_name(std::string_view name);

/// The intent of a beat's name.
inline std::optional<Intent> intent_of_beat(std::string_view name) {
  const std::optional<NameMatch> match = match_name(name);
  return match ? std::optional(match->intent) : std::nullopt;
}

/// The intent that a clip of that name can be played for; none for a variant.
inline std::optional<Intent> intent_of_clip(std::string_view name) {
  const std::optional<NameMatch> match = match_name(name);
  return match && !match->is_variant ? std::optional(match->intent) : std::nullopt;
}

}  // namespace ossa::perform

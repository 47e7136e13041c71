#pragma once

#include <memory>

#include "ossa/perform/library/library.h"
#include "ossa/perform/profile.h"

namespace ossa::perform {

/// Where an intent's clip comes from, in the order in which they are tried. `rest` is no clip at
/// all, for a character that has not even an idle.
enum class ClipSource { map, name, library, procedural, idle, rest };

/// As reports spell them.
inline constexpr std::array<std::string_view, 6> clip_source_names{"map",        "name", "library",
                                                                   "procedural", "idle", "rest"};

constexpr std::string_view clip_source_name(ClipSource source) {
  return clip_source_names[static_cast<int>(source)];
}

/// What is played for one intent.
struct ChosenClip {
  std::string name;
  ClipSource source = ClipSource::rest;
  /// The share of the character's humanoid roles that the bone map takes from the clip's skeleton.
  float coverage = 0;
  float duration_s = 0;
  float speed_m_s = 0;  ///< Of a gait at its own pace, on this character.
};

struct Rehearsed;

/// One character, ready to perform. It never changes, so any number of performers and threads may
/// share it.
struct Repertoire {
  /// What a performer's poses are for: the scene that was given, with a mouth card appended if it
  /// needed one. No node's index has changed.
  Scene scene;
  Humanoid body;
  Profile profile;
  Face face;
  std::array<ChosenClip, intent_count> clips;
  std::shared_ptr<const Rehearsed> rehearsed;  ///< The clips as a performer plays them.

  const ChosenClip& clip_for(Intent intent) const { return clips[static_cast<int>(intent)]; }
};

/// Chooses a clip for each intent and retargets it. `library` may be null, and may go away.
///
/// A profile that names a clip, joint or morph which the character lacks is an Error. A clip that
/// was only matched by name and cannot be played gives a warning, and the next source is tried.
std::shared_ptr<const Repertoire> make_repertoire(Scene scene, Humanoid body, Profile profile,
                                                  const ClipLibrary* library, Warnings& warnings);

}  // namespace ossa::perform

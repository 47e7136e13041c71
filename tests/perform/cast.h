#pragma once

#include "ossa/body/mannequin.h"
#include "ossa/humanoid/find.h"
#include "ossa/perform/performer.h"

namespace ossa::perform {

inline std::shared_ptr<const Repertoire> rehearse(const Scene& scene, const Profile& profile = {},
                                                  const ClipLibrary* library = nullptr) {
  Warnings warnings;
  return make_repertoire(scene, *find_humanoid(scene).humanoid, profile, library, warnings);
}

inline const std::shared_ptr<const Repertoire>& rehearsed_mannequin() {
  static const auto repertoire = rehearse(make_mannequin());
  return repertoire;
}

/// In the world.
inline Vec3 joint_of(const Performer& performer, Role role) {
  return transform_point(performer.placement(),
                         performer.model()[performer.repertoire().body[role]].translation);
}

}  // namespace ossa::perform

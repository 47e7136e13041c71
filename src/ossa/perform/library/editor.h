#pragma once

#include "ossa/motion/retarget.h"
#include "ossa/perform/library/cut.h"
#include "ossa/perform/library/library.h"

namespace ossa::perform {

/// A clip that is ready for a library.
struct EditedClip {
  Clip clip;
  LibraryClip tags;  ///< Of its origin, only `range` and `tagged_by` are known here.
  float seam_m = 0;  ///< What closing its loop had to hide.
  int rank = 0;      ///< Among clips of one intent, the lowest is played.
};

/// Turns takes into the clips of a library, on the `vrm` preset's skeleton. Any number of threads
/// may share one.
class ClipEditor {
 public:
  ClipEditor();
  ClipEditor(const ClipEditor&) = delete;
  ClipEditor& operator=(const ClipEditor&) = delete;

  const Scene& skeleton() const { return skeleton_; }
  const Humanoid& body() const { return character_.rig.body; }

  /// All of a take on that skeleton, with its feet planted and its travel on the hips.
  Clip normalise(const ossa::Performer& performer, const Clip& take, RetargetOptions options) const;

  /// Finds the intent of a normalised take, from what its name says or else from its motion, and
  /// cuts it to suit. One that cannot be what its name says is kept whole, with a warning.
  EditedClip edit(const Clip& take, std::optional<NameMatch> name, Warnings& warnings) const;

 private:
  std::optional<EditedClip> edit_gait(const Clip& take, const Footage& footage,
                                      std::optional<Intent> named) const;
  std::optional<EditedClip> edit_stand(Clip take, const Footage& footage, Intent intent) const;
  EditedClip extract(const Clip& take, const Footage& footage, const Cut& cut, bool loop,
                     std::optional<Intent> intent) const;

  Scene skeleton_;
  Character character_;
  ossa::Performer performer_;
};

}  // namespace ossa::perform

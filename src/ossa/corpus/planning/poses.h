#pragma once

#include "ossa/corpus/people/gauge.h"
#include "ossa/corpus/planning/variety.h"
#include "ossa/motion/retarget.h"

namespace ossa::corpus {

/// What one clip offers.
struct ClipPoses {
  Id source = 0;
  std::vector<PoseRow> poses;  ///< The most unusual first; without ids or splits.
  std::vector<float> novelties_m;
  int frames = 0;  ///< That were looked at.
  int unfit = 0;   ///< Of those: beyond a joint's range, off the floor or through the body.
  // By which the same take is known in another file.
  float duration_s = 0;
  std::array<Outline, 12> glimpses;
  std::string cut_from;  ///< For a clip of a library, the SHA-256 of its first file.
};

/// Retargets clips onto the template, and picks their most varied poses.
class PoseFinder {
 public:
  explicit PoseFinder(const Template& body);
  PoseFinder(const PoseFinder&) = delete;
  PoseFinder& operator=(const PoseFinder&) = delete;

  /// `cut` is in seconds from the clip's first key. May be called from several threads.
  ClipPoses operator()(const Performer& performer, const Clip& clip,
                       std::optional<std::pair<float, float>> cut, std::size_t most) const;

 private:
  Gauge gauge_;
  Measured body_;
  Character character_;
};

/// Whether they are one performance, though perhaps on two skeletons or in two formats.
bool is_same_take(const ClipPoses& a, const ClipPoses& b);

/// The same for poses whose joints are all within about a hundredth of a degree.
std::string pose_key(const PoseRow& pose);

/// The `most` poses of highest novelty, none twice, numbered by clip and then by time.
std::vector<PoseRow> choose_poses(std::span<const ClipPoses> clips, std::size_t most);

}  // namespace ossa::corpus

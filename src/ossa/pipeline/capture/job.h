#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/humanoid/presets.h"
#include "ossa/mocap/capture.h"
#include "ossa/mocap/vision/track.h"
#include "ossa/motion/retarget.h"
#include "ossa/pipeline/capture/ledger.h"
#include "ossa/pipeline/checks.h"
#include "ossa/pipeline/save.h"

namespace ossa {

/// One take, from its videos to its files. See docs/mocap.md.
struct CaptureJob {
  std::vector<Path> videos;
  /// In place of tracking; any videos are then only shown in the review.
  std::vector<Path> landmarks;
  Path cameras;
  mocap::TrackOptions track;  ///< But for its rate and trim, which are those of `clip`.
  mocap::SolveOptions solve;

  std::string name;       ///< Of the clip; by default the stem of the first source.
  std::string character;  ///< With neither this nor `skeleton`, the performer's own mannequin.
  Path map;
  std::optional<SkeletonFamily> skeleton;
  ReadOptions read;
  RetargetOptions clip{.root_space = RootSpace::in_place};
  CheckSettings checks;

  SaveOptions save;
  bool with_mesh = false;  ///< Of an FBX, which otherwise holds the animation alone.
  bool review = true;
  Path bank;
  bool replace = false;  ///< The clip takes the place of the bank's own of that name.
  Path ledger;
};

/// The Error of a take that cannot be used, where the machine and the options are not at fault.
class BadTake : public Error {
 public:
  using Error::Error;
};

/// A span of one video in which it was badly filmed.
struct FilmingFault {
  std::string source;
  mocap::Doubt span;
};

struct CaptureReport {
  std::string name;
  std::vector<mocap::View> views;
  mocap::Capture capture;
  std::vector<FilmingFault> faults;
  Scene performer;  ///< Their own mannequin, with the clip as the job's options make it.
  Scene result;     ///< The same, or the job's character or skeleton, with that one clip.
  CheckReport checks;
  std::string banked_as;  ///< Empty unless the clip went into the bank.
  Path review;
  std::vector<std::string> failures;  ///< Parts of the job, other than the checks.
  std::vector<Path> written;
  Changes changes;
};

/// `ossa mocap`. The outcome, even a BadTake, is added to the job's ledger if it has one.
CaptureReport capture_take(const CaptureJob& job, Warnings& warnings);

/// Throws unless this machine can track. On a terminal, it offers to fetch the models.
void require_tracker(const mocap::TrackOptions& options);

/// Throws whatever would stop the job on any take.
void require_workable(const CaptureJob& job);

/// What a ledger says of a take that was captured, or was not. The original is taken to stay put.
LedgerRow ledger_row(const Path& ledger, const CaptureJob& job, const CaptureReport& report,
                     const Warnings& warnings);
LedgerRow ledger_row(const Path& ledger, const CaptureJob& job, const BadTake& refusal);

}  // namespace ossa

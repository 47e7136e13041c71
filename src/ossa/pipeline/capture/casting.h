#pragma once

#include "ossa/pipeline/capture/job.h"

namespace ossa {

/// The job's character or preset skeleton, if it has one. A character that is no humanoid is an
/// Error.
std::optional<Scene> load_cast(const CaptureJob& job, Warnings& warnings);

/// The body with the captured motion as its only clip.
Scene perform_on(Scene body, const mocap::Capture& capture, const CaptureJob& job,
                 Warnings& warnings);

/// Throws unless the job's bank can take a clip, or can be made.
void require_bank(const CaptureJob& job);

/// Puts the take on the bank's own skeleton; a new bank is the job's result. Returns the clip's
/// name there. Adding the same take again changes nothing, so a killed job can be run again.
std::string add_to_bank(const CaptureJob& job, const CaptureReport& take, Warnings& warnings);

}  // namespace ossa

#pragma once

#include "ossa/pipeline/capture/job.h"

namespace ossa {

/// By its extension; any other file is taken for a video.
bool holds_landmarks(const Path& file);

/// The job's views, tracked or read: trimmed, at one rate, with whatever is known of their cameras
/// and of when each began. They are exactly what their landmarks file gives back.
std::vector<mocap::View> observe(const CaptureJob& job, Warnings& warnings);

}  // namespace ossa

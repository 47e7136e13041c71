#pragma once

#include "ossa/pipeline/capture/job.h"

namespace ossa {

/// An MP4 of each view's footage with the skeleton drawn on, beside the result from a turning
/// camera, over a timeline of doubtful spans. A view without a video is drawn on a plain ground.
void write_review(const Path& path, std::span<const Path> videos, const CaptureReport& take,
                  Warnings& warnings);

}  // namespace ossa

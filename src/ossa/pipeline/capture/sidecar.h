#pragma once

#include <string>

#include "ossa/pipeline/capture/job.h"

namespace ossa {

/// What is known of a take as a whole, as a JSON object: the members that the sidecar and the
/// command's report share.
std::string take_json(const CaptureReport& take);

/// The file beside a clip: the above, and every frame's confidence, contacts and joints.
std::string encode_sidecar(const CaptureReport& take);

}  // namespace ossa

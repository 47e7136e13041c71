#pragma once

#include "ossa/pipeline/checks.h"

namespace ossa {

/// `check_file` for a scene that is already read. `job.input` only names it.
CheckReport check_loaded(Scene scene, const CheckJob& job, Warnings& warnings);

}  // namespace ossa

#pragma once

#include <array>

#include "ossa/pipeline/project/cache.h"
#include "ossa/pipeline/project/project.h"

namespace ossa::projects {

/// The first four are reported even if nobody states them.
inline constexpr std::array<std::string_view, 6> credit_fields{"author",    "licence", "version",
                                                               "generator", "url",     "notice"};

/// What a file says of itself: glTF's `asset`, a VRM's `meta`, or the opening comments of an OBJ,
/// a MakeHuman binding or a TOML file.
Credit stated_credit(std::string_view bytes, const Path& path);

/// Writes credits.txt. What the project says of a source overrules what the file does.
Step credits_step(const Project& project, StepCache& cache);

}  // namespace ossa::projects

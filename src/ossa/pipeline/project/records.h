#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "ossa/pipeline/project/step.h"

namespace ossa::projects {

// What one build leaves for the next, and for other programs.

/// An entry of the cache.
std::string encode_step(const Step& step);
/// Empty if the bytes are damaged.
std::optional<Step> decode_step(std::string_view bytes);

/// Named groups of named texts, such as each output's digests.
using Ledger = std::map<std::string, std::map<std::string, std::string>>;

std::string encode_ledger(const Ledger& ledger);
/// Empty if there is no such file. A faulty or newer one is an Error.
Ledger read_ledger(const Path& path);

/// An object with `steps`: the name, status and time of each, and the results of any checks.
std::string steps_json(std::span<const Step> steps);

}  // namespace ossa::projects

#pragma once

#include <string_view>

#include "ossa/base/file.h"

namespace ossa {

/// Gives one TOML text to the reader of each kind of settings file. It is saved at `path` for those
/// that want a file.
void parse_as_every_settings_file(std::string_view bytes, const Path& path);

}  // namespace ossa

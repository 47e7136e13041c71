#pragma once

#include "ossa/base/file.h"

namespace ossa {

/// The user's home folder: the environment's, or the account's where a service or `env -i` has
/// left none. Empty if there is neither.
Path home_folder();

}  // namespace ossa

#pragma once

#include <string>
#include <string_view>

#include "ossa/server/message.h"

namespace ossa::server {

/// web/ and three.js, zipped by the build. Empty if the build had no three.js.
std::string_view page_archive();

/// One file of that archive; an empty name is the page itself. Throws a Refusal if there is none.
Reply page_file(std::string_view name);

/// Lets the page run its own scripts, and load nothing from elsewhere.
std::string page_policy();

}  // namespace ossa::server

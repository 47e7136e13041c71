#pragma once

#include <string>

namespace ossa::server {

/// Starts the program that BROWSER names, or else the desktop's browser, and does not wait for it.
/// Without either it does nothing.
void open_in_browser(const std::string& url);

}  // namespace ossa::server

#include "ossa/server/browser.h"

#include <cstdlib>
#include <thread>

#include "ossa/base/error.h"
#include "ossa/base/process.h"

namespace ossa::server {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<std::string> browser_command() {
  const std::string chosen = variable("BROWSER");
#if defined(_WIN32)
  return {chosen.empty() ? "explorer" : chosen};
#elif defined(__APPLE__)
  return {chosen.empty() ? "open" : chosen};
#else
  if (chosen.empty() && variable("DISPLAY").empty() && variable("WAYLAND_DISPLAY").empty())
    return {};
  // In a session of its own, or the Ctrl+C that ends the workbench would close the browser too.
  return {"setsid", chosen.empty() ? "xdg-open" : chosen};
#endif
}

}  // namespace

void open_in_browser(const std::string& url) {
  std::vector<std::string> words = browser_command();
  if (words.empty()) return;
  words.push_back(url);
  std::thread([words = std::move(words)] {
    try {
      run_process(to_path(words.front()), std::span(words).subspan(1));
    } catch (const Error&) {
      return;  // The user has the address.
    }
  }).detach();
}

}  // namespace ossa::server

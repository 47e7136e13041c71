#include "ossa/server/guard.h"

#include <random>

#include "ossa/base/text.h"
#include "ossa/server/message.h"

namespace ossa::server {
namespace {

/// Takes as long wherever the first difference is.
bool is_same_secret(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < a.size(); ++i) difference |= a[i] ^ b[i];
  return difference == 0;
}

/// A site that points its own name at 127.0.0.1 still sends that name.
bool is_own_host(const std::string& host, int port) {
  return std::ranges::any_of(std::array{"127.0.0.1", "localhost"}, [&](const char* name) {
    return host == fmt::format("{}:{}", name, port) || (port == 80 && host == name);
  });
}

}  // namespace

std::string new_token() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

std::string admit(const Guard& guard, const RequestHead& head) {
  const std::string host = lower_case(head.host);
  if (!is_own_host(host, guard.port)) {
    throw Refusal(forbidden,
                  fmt::format("the Host must be 127.0.0.1:{0} or localhost:{0}", guard.port));
  }
  if (head.origin && *head.origin != "http://" + host) {
    throw Refusal(forbidden, "the Origin is another site, and only the workbench's page may ask");
  }
  const std::string folder = fmt::format("/{}/", guard.token);
  if (!is_same_secret(std::string_view(head.path).substr(0, folder.size()), folder)) {
    throw Refusal(forbidden,
                  "the path does not start with this run's token; use the whole address that "
                  "`ossa view` printed, with its last slash");
  }
  admit_length(guard, head.length);
  return head.path.substr(folder.size());
}

void admit_length(const Guard& guard, std::uint64_t length) {
  if (length <= guard.max_body_bytes) return;
  throw Refusal(too_large, fmt::format("the upload is over the limit of {} MiB; raise it with "
                                       "--max-upload, or name the file on the command line",
                                       guard.max_body_bytes >> 20));
}

}  // namespace ossa::server

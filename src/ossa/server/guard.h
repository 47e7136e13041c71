#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ossa::server {

/// What is known of a request before its body is read.
struct RequestHead {
  std::string path;
  std::string host;
  std::optional<std::string> origin;
  std::uint64_t length = 0;
};

/// Loopback keeps other machines out. This keeps out the machine's other users, and the other sites
/// that the user's browser has open.
struct Guard {
  int port = 0;
  /// The first folder of every path. Unlike a cookie, it goes to no other port of this host.
  std::string token;
  std::uint64_t max_body_bytes = 0;
};

/// 128 bits from the system's source of randomness, in hexadecimal.
std::string new_token();

/// The path below the token's folder. Throws a Refusal for a request that may not pass.
std::string admit(const Guard& guard, const RequestHead& head);

/// Throws a Refusal if a body of that length may not pass.
void admit_length(const Guard& guard, std::uint64_t length);

}  // namespace ossa::server

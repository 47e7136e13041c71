#pragma once

#include <map>
#include <string>
#include <string_view>

#include "ossa/base/error.h"
#include "ossa/base/file.h"

namespace ossa::server {

struct Request {
  std::string method;
  std::string path;  ///< Decoded, and relative to the token's folder: "api/state".
  std::map<std::string, std::string> query;
  std::string body;
};

struct Reply {
  std::string type = "text/plain";
  std::string body;
  Path file;  ///< Sent in place of `body`, whole or by the range that was asked for.
  int status = 200;
};

inline constexpr int no_content = 204;
inline constexpr int forbidden = 403;
inline constexpr int not_found = 404;
inline constexpr int wrong_method = 405;
inline constexpr int too_large = 413;
inline constexpr int unavailable = 503;

/// An Error with a status of its own. Any other is answered with 400.
class Refusal : public Error {
 public:
  Refusal(int code, const std::string& message) : Error(message), status(code) {}

  int status;
};

}  // namespace ossa::server

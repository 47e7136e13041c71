#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "ossa/server/guard.h"
#include "ossa/server/message.h"

namespace ossa::server {

/// An open WebSocket that carries text.
struct Channel {
  std::function<void(const std::string&)> send;      ///< From any thread.
  std::function<std::optional<std::string>()> next;  ///< Waits; empty once the other end has gone.
};

/// Each is called on many threads at once, and only for what the guard has admitted.
struct Handlers {
  std::function<Reply(const Request&)> answer;
  std::function<void(const Channel&)> converse;  ///< At "api/socket", which closes on its return.
  std::string content_policy;                    ///< Sent with every reply.
};

/// HTTP on 127.0.0.1, behind a Guard.
class HttpServer {
 public:
  /// Takes the port, or any free one for 0. Requests then queue until `serve` is called.
  HttpServer(int port, std::uint64_t max_body_bytes);
  ~HttpServer();

  const Guard& guard() const { return guard_; }
  /// Returns only if the system stops giving it connections.
  void serve(const Handlers& handlers);

 private:
  struct Listener;
  std::unique_ptr<Listener> listener_;
  Guard guard_;
};

}  // namespace ossa::server

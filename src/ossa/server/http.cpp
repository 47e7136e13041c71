#include "ossa/server/http.h"

// A browser opens six connections at once, and each page holds a thread for as long as it is open.
#define CPPHTTPLIB_LISTEN_BACKLOG 64
#define CPPHTTPLIB_THREAD_POOL_COUNT 8
#define CPPHTTPLIB_THREAD_POOL_MAX_COUNT 128
#define CPPHTTPLIB_WEBSOCKET_MAX_PAYLOAD_LENGTH (std::size_t{128} << 20)  // For screenshots.
#include <httplib.h>

#include "ossa/server/json.h"

namespace ossa::server {
namespace {

constexpr const char* loopback = "127.0.0.1";

RequestHead head_of(const httplib::Request& request) {
  RequestHead head{request.path, request.get_header_value("Host")};
  if (request.has_header("Origin")) head.origin = request.get_header_value("Origin");
  head.length = request.get_header_value_u64("Content-Length");
  return head;
}

void put(Reply reply, httplib::Response& response) {
  if (reply.status != 200) response.status = reply.status;  // Otherwise a range may make it 206.
  if (reply.file.empty()) {
    response.set_content(std::move(reply.body), reply.type);
  } else {
    response.set_file_content(to_string(reply.file), reply.type);
  }
}

/// Whether `work` went well. If not, the response says why.
bool attempt(httplib::Response& response, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Refusal& refusal) {
    put(error_reply(refusal.status, refusal.what()), response);
  } catch (const Error& error) {
    put(error_reply(400, error.what()), response);
  } catch (const std::exception& error) {
    put(error_reply(500, error.what()), response);
  }
  return false;
}

/// As it came, though curl calls any body a form unless it is told otherwise.
std::string read_body(const Guard& guard, const httplib::Request& request,
                      const httplib::ContentReader& read) {
  if (request.is_multipart_form_data()) fail("send the bytes themselves, and not a form");
  std::string body;
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding"))
    return body;
  const bool is_whole = read([&](const char* bytes, std::size_t size) {
    return body.append(bytes, size).size() <= guard.max_body_bytes;
  });
  admit_length(guard, body.size());  // Chunks state no length beforehand.
  if (!is_whole) fail("the upload was cut short");
  return body;
}

}  // namespace

struct HttpServer::Listener : httplib::Server {};

HttpServer::HttpServer(int port, std::uint64_t max_body_bytes)
    : listener_(std::make_unique<Listener>()), guard_{port, new_token(), max_body_bytes} {
  // httplib's default, SO_REUSEPORT, would let a second program listen on our port.
  listener_->set_socket_options([](socket_t socket) {
#ifdef _WIN32
    httplib::set_socket_opt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1);
#else
    httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1);
#endif
  });
  listener_->set_tcp_nodelay(true);
  if (port == 0) guard_.port = listener_->bind_to_any_port(loopback);
  if (guard_.port < 0 || (port != 0 && !listener_->bind_to_port(loopback, port))) {
    fail("port {} of {} is in use or not allowed; choose another, or leave out --port", port,
         loopback);
  }
}

HttpServer::~HttpServer() = default;

void HttpServer::serve(const Handlers& handlers) {
  using Verdict = httplib::Server::HandlerResponse;
  // With room for one more read, so that `read_body` is the first to see the limit passed.
  listener_->set_payload_max_length(guard_.max_body_bytes + (1 << 20));
  listener_->set_default_headers({{"Cache-Control", "no-store"},
                                  {"Content-Security-Policy", handlers.content_policy},
                                  {"Cross-Origin-Resource-Policy", "same-origin"},
                                  {"Referrer-Policy", "same-origin"},
                                  {"X-Content-Type-Options", "nosniff"}});
  listener_->set_pre_routing_handler([&](const httplib::Request& in, httplib::Response& out) {
    return attempt(out, [&] { admit(guard_, head_of(in)); }) ? Verdict::Unhandled
                                                             : Verdict::Handled;
  });

  const auto answer = [&](const httplib::Request& in, httplib::Response& out,
                          const httplib::ContentReader* read) {
    attempt(out, [&] {
      Request request{.method = read != nullptr ? "POST" : "GET",
                      .path = admit(guard_, head_of(in))};
      request.query.insert(in.params.begin(), in.params.end());
      if (read != nullptr) request.body = read_body(guard_, in, *read);
      put(handlers.answer(request), out);
    });
  };
  listener_->Get(
      ".*", [&](const httplib::Request& in, httplib::Response& out) { answer(in, out, nullptr); });
  listener_->Post(".*", [&](const httplib::Request& in, httplib::Response& out,
                            const httplib::ContentReader& read) { answer(in, out, &read); });
  listener_->WebSocket(
      "/:token/api/socket", [&](const httplib::Request&, httplib::ws::WebSocket& socket) {
        handlers.converse({[&](const std::string& text) { socket.send(valid_utf8(text)); },
                           [&]() -> std::optional<std::string> {
                             std::string text;
                             if (socket.read(text) == httplib::ws::Fail) return std::nullopt;
                             return text;
                           }});
      });
  listener_->listen_after_bind();
}

}  // namespace ossa::server

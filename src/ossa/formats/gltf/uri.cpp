#include "ossa/formats/gltf/uri.h"

#include <algorithm>
#include <charconv>

#include "ossa/base/base64.h"
#include "ossa/base/text.h"
#include "ossa/formats/allowed.h"

namespace ossa::gltf {
namespace {

constexpr std::string_view alphanumerics =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

std::string percent_decode(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return plain;
}

}  // namespace

bool is_data_uri(std::string_view uri) { return lower_case(uri.substr(0, 5)) == "data:"; }

std::string decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) fail("its data URI has no content");
  const std::string_view content = uri.substr(comma + 1);
  return uri.substr(0, comma).ends_with("base64") ? decode_base64(content)
                                                  : percent_decode(content);
}

bool is_remote(std::string_view uri) {
  const std::size_t end = uri.find_first_not_of(alphanumerics);
  // One letter before the colon is a Windows drive.
  return end != std::string_view::npos && end > 1 && uri.substr(end).starts_with(":/");
}

Path resolve_uri(std::string_view uri, const Path& owner, const ReadOptions& options) {
  if (is_remote(uri)) {
    fail("\"{}\" is an address, and nothing is fetched; save it beside the file and name it", uri);
  }
  std::string name = valid_utf8(percent_decode(uri));
  if (name.find('\0') != std::string::npos) fail("its URI holds a zero byte");
  std::ranges::replace(name, '\\', '/');  // As some Windows exporters write.
  const Path path = owner.parent_path() / to_path(name);
  if (!may_refer_to(owner, path, options)) {
    fail("\"{}\" lies outside the file's folder; move it there, or allow it with --allow-folder",
         uri);
  }
  return path;
}

std::string percent_encode(std::string_view file_name) {
  std::string uri;
  for (const char c : file_name) {
    const bool plain = alphanumerics.find(c) != std::string_view::npos || c == '-' || c == '.' ||
                       c == '_' || c == '~';
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

}  // namespace ossa::gltf

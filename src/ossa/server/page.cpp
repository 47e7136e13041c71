#include "ossa/server/page.h"

#include "ossa/base/base64.h"
#include "ossa/base/sha256.h"
#include "ossa/base/zip.h"

namespace ossa::server {
namespace {

std::string type_of(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return "text/plain; charset=utf-8";
}

/// An import map must be inline, so the policy names it by its hash.
std::string hash_of_import_map(std::string_view page) {
  constexpr std::string_view opening = R"(<script type="importmap">)";
  page.remove_prefix(page.find(opening) + opening.size());
  std::string map(page.substr(0, page.find("</script>")));
  std::erase(map, '\r');  // As a browser does before it hashes.
  const std::string digits = sha256(map);
  std::string bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(digits.substr(i, 2), nullptr, 16));
  }
  return encode_base64(bytes);
}

}  // namespace

Reply page_file(std::string_view name) {
  if (name.empty()) name = "index.html";
  const std::vector<ZipEntry> files = list_zip(page_archive());
  const ZipEntry* file = find_zip_entry(files, name);
  if (file == nullptr) throw Refusal(not_found, "there is no such page or route");
  return {type_of(name), unzip(*file)};
}

std::string page_policy() {
  return fmt::format(
      "default-src 'self'; script-src 'self' 'sha256-{}'; img-src 'self' blob: data:; "
      "connect-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
      hash_of_import_map(page_file({}).body));
}

}  // namespace ossa::server

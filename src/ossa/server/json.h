#pragma once

#include "ossa/base/text.h"
#include "ossa/formats/gltf/json.h"
#include "ossa/server/message.h"

namespace ossa::server {

using gltf::Json;
using gltf::object;

/// Of the routes. Keys are only ever added within a version.
inline constexpr int api_version = 1;

/// The members of an object, behind `version` and `ok`.
inline Reply json_reply(const Json& members, int status = 200) {
  Json json = object({{"version", api_version}, {"ok", status == 200}});
  for (const auto& [key, value] : members.members()) json.set(key, value);
  return {.type = "application/json", .body = valid_utf8(json.dump()), .status = status};
}

inline Reply error_reply(int status, std::string_view message) {
  return json_reply(object({{"error", message}}), status);
}

}  // namespace ossa::server

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ossa/formats/format.h"
#include "ossa/pipeline/shaping.h"

namespace ossa {

struct InfoOptions {
  ReadOptions read;
  ShapeOptions shape;
  Path map;        ///< Gives the roles instead of a search.
  Path write_map;  ///< Where to save the roles; a blank map if there is no humanoid.
  bool list_nodes = false;
};

struct Info {
  std::vector<std::string> lines;  ///< For a person.
  std::string json;                ///< The same and more, as one object.
  std::vector<Path> written;
};

/// What a file or a `builtin:` part holds, and what is odd about it.
Info describe(std::string_view name, const InfoOptions& options, Warnings& warnings);

}  // namespace ossa

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/formats/format.h"
#include "ossa/gear/wearer.h"
#include "ossa/model/wear.h"

namespace ossa {

/// One thing to put on, as a user names it.
struct GearRequest {
  enum class Kind {
    garment,  ///< A mesh in any format, an .mhclo binding, or an item file of our own.
    shell,    ///< A built-in name or a TOML file, with "=#3a5f8a" after it for another colour.
  };

  Kind kind = Kind::garment;
  std::string source;
  std::string place;    ///< A garment's part of the body, where that is in doubt.
  std::string made_on;  ///< The body that a garment was modelled on.
  std::string look;     ///< A dressed model, for a shell.
};

/// "coat.obj" or "glove.obj@left_hand". A file whose own name has an "@" is taken whole.
GearRequest gear_request(GearRequest::Kind kind, const std::string& text);

struct DressedItem {
  NodeIndex node = none;
  std::string source;
  std::string method;  ///< What told where it belongs: "search", "binding", ...
};

/// Makes the scene's body ready for gear: gives it patches if it has none, and measures it. `map`
/// may be empty.
Wearer prepare_wearer(Scene& scene, const Path& map = {});

/// Fits what the request names and adds it to what the scene wears; most requests give one item.
/// Files that were read join the scene's origin, and errors and warnings name theirs.
std::vector<DressedItem> dress_in(Scene& scene, const Wearer& wearer, const GearRequest& request,
                                  const ReadOptions& read, Warnings& warnings);

/// How an item lies on the body, with no morph.
struct ItemMeasures {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  float median_gap_m = 0;   ///< From the skin, by area.
  float covered_share = 0;  ///< Of the skin's area.
};

ItemMeasures measure_item(const Scene& scene, const Wearer& wearer, NodeIndex node);

}  // namespace ossa

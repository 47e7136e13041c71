#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/media/bitmap.h"
#include "ossa/render/heat.h"

namespace ossa {

struct SheetCell {
  Bitmap picture;
  std::string caption;    ///< In its top left corner.
  std::string remark;     ///< In its top right corner.
  bool alarming = false;  ///< Whether the remark is red.
};

/// Pictures in a row under one heading.
struct SheetStrip {
  std::string heading;
  std::string note;  ///< Follows the heading, more quietly.
  std::vector<SheetCell> cells;
};

/// A page of strips, in reading order. All its pictures have one size.
struct Sheet {
  std::string title;
  std::string note;
  std::vector<SheetStrip> strips;
  int strips_across = 1;
  std::optional<HeatScale> legend;  ///< Drawn under the strips.
};

Bitmap draw_sheet(const Sheet& sheet);

}  // namespace ossa

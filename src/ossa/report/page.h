#pragma once

#include <span>
#include <string>
#include <vector>

#include "ossa/check/result.h"
#include "ossa/media/bitmap.h"
#include "ossa/report/markup.h"

namespace ossa::html {

// The parts from which every stage builds its report.

/// A word in its status's colour.
Markup badge(Status status);
/// Text in which `backticks` mark commands.
Markup prose(std::string_view text);
Markup paragraph(const Markup& content);
Markup bullets(std::span<const std::string> notes);

struct Cell {
  Markup content;
  std::string style;  ///< "number", a status's name, or empty.
  std::string hint;   ///< Shown on hovering.
};
using Row = std::vector<Cell>;

Markup table(std::span<const std::string> headings, std::span<const Row> rows);

/// Three digits or so, and the unit: "64.2%", "170 degrees".
std::string quantity(float value, std::string_view unit);

/// One measure of a step that tried to lower it.
struct Comparison {
  std::string measure;
  float before = 0;
  float after = 0;
  std::string unit;
};

Markup before_and_after(std::span<const Comparison> comparisons);

/// The picture goes into the page itself.
Markup image(const Bitmap& bitmap, std::string_view description);
Markup figure(const Markup& content, const Markup& caption);
/// Figures, as many across as fit.
Markup gallery(const Markup& figures);

struct Section {
  Markup heading;
  Markup body;
  std::string anchor;  ///< For links to "#anchor"; may be empty.
};

struct Page {
  std::string title;
  std::string subtitle;
  Status verdict = Status::unchecked;
  std::string verdict_text;
  std::vector<Section> sections;
};

/// One file that loads nothing and runs no script.
std::string encode_page(const Page& page);

}  // namespace ossa::html

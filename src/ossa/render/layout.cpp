#include "ossa/render/layout.h"

#include <fmt/format.h>

#include "ossa/render/caption.h"

namespace ossa {
namespace {

constexpr Pixel paper{32, 35, 41, 255};
constexpr Pixel bright{240, 242, 245, 255};
constexpr Pixel quiet{160, 168, 180, 255};
constexpr TextStyle title_style{15, bright, true};
constexpr TextStyle heading_style{12, bright, true};
constexpr TextStyle note_style{11, quiet};
constexpr TextStyle caption_style{10, {30, 35, 44, 255}};
constexpr TextStyle alarm_style{10, {175, 10, 8, 255}, true};

// In pixels.
constexpr int margin = 12;
constexpr int cell_gap = 2;
constexpr int title_height = 34;
constexpr int heading_height = 28;
constexpr int under_text = 8;
constexpr int caption_inset = 6;
constexpr int legend_height = 26;
constexpr PixelSize legend_bar{200, 12};

/// The note gives way first, when there is no room for both.
void draw_heading(Bitmap& page, std::string_view heading, std::string_view note, int x,
                  int baseline, int room, const TextStyle& style) {
  const int used = draw_text(page, heading, x, baseline, room, style) + margin;
  if (text_width(note, note_style) <= room - used) {
    draw_text(page, note, x + used, baseline, room - used, note_style);
  }
}

void draw_cell(Bitmap& page, const SheetCell& cell, int left, int top) {
  const auto [width, height] = cell.picture.size;
  for (int y = 0; y < height; ++y) {
    std::copy_n(&cell.picture.at(0, y), width, &page.at(left, top + y));
  }
  const int baseline = top + caption_inset + caption_style.height;
  const int room = width - 2 * caption_inset;
  const int used =
      draw_text(page, cell.caption, left + caption_inset, baseline, room, caption_style);
  const TextStyle& style = cell.alarming ? alarm_style : caption_style;
  const int needed = text_width(cell.remark, style);
  if (used + needed <= room) {
    draw_text(page, cell.remark, left + width - caption_inset - needed, baseline, needed, style);
  }
}

/// One line: the low value, the colours, the high value and the label.
void draw_legend(Bitmap& page, const HeatScale& scale) {
  const int baseline = page.size.height - margin;
  int x = margin;
  const auto write = [&](std::string_view text, const TextStyle& style) {
    x += draw_text(page, text, x, baseline, page.size.width - margin - x, style) + under_text;
  };
  write(fmt::format("{:.3g}{}", scale.low, scale.unit), note_style);
  const int width = std::min({legend_bar.width, page.size.width / 3, page.size.width - x});
  for (int i = 0; i < width; ++i, ++x) {
    const Pixel color = to_srgb({heat_color((i + 0.5f) / width), 1});
    for (int y = baseline - legend_bar.height; y < baseline; ++y) page.at(x, y) = color;
  }
  x += under_text;
  write(fmt::format("{:.3g}{}", scale.high, scale.unit), note_style);
  write(scale.label, heading_style);
}

}  // namespace

Bitmap draw_sheet(const Sheet& sheet) {
  PixelSize cell;
  int columns = 0;
  for (const SheetStrip& strip : sheet.strips) {
    columns = std::max<int>(columns, strip.cells.size());
    if (!strip.cells.empty()) cell = strip.cells.front().picture.size;
  }
  const PixelSize block{columns * (cell.width + cell_gap) - cell_gap, heading_height + cell.height};
  const int across = sheet.strips_across;
  const int down = (sheet.strips.size() + across - 1) / across;
  Bitmap page({margin + across * (block.width + margin),
               title_height + down * block.height + (sheet.legend ? legend_height : 0) + margin},
              paper);
  if (sheet.legend) draw_legend(page, *sheet.legend);
  draw_heading(page, sheet.title, sheet.note, margin, title_height - under_text,
               page.size.width - 2 * margin, title_style);
  for (int i = 0; const SheetStrip& strip : sheet.strips) {
    int left = margin + i % across * (block.width + margin);
    const int top = title_height + i / across * block.height + heading_height;
    draw_heading(page, strip.heading, strip.note, left, top - under_text, block.width,
                 heading_style);
    for (const SheetCell& one : strip.cells) {
      draw_cell(page, one, left, top);
      left += cell.width + cell_gap;
    }
    ++i;
  }
  return page;
}

}  // namespace ossa

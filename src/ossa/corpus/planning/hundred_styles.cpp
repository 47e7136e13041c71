#include "ossa/corpus/planning/hundred_styles.h"

#include <sstream>

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/base/split.h"

namespace ossa::corpus {
namespace {

constexpr std::pair<std::string_view, std::string_view> gaits[] = {
    {"fw", "forward_walk"}, {"fr", "forward_run"},   {"bw", "backward_walk"},
    {"br", "backward_run"}, {"sw", "sideways_walk"}, {"sr", "sideways_run"},
    {"id", "idle"},         {"tr1", "transitions"},  {"tr2", "transitions"},
    {"tr3", "transitions"}};

/// In lower case. No cell holds a separator or a quote, so any of a spreadsheet's will do.
std::vector<std::string> cells_of(std::string line) {
  std::erase(line, '"');
  std::ranges::replace_if(line, [](char c) { return c == ';' || c == '\t'; }, ',');
  std::vector<std::string> cells;
  for (const std::string_view cell : split_list(line)) cells.push_back(lower_case(cell));
  return cells;
}

int parse_frame(std::string_view text, int lowest) {
  // pandas writes a column with gaps as fractions.
  if (text.ends_with(".0")) text.remove_suffix(2);
  return parse_integer(text, lowest, 100'000'000);
}

void add_row(std::span<const std::string> header, std::span<const std::string> row,
             FrameCuts& cuts) {
  const auto cell = [&](const std::string& column) -> std::string_view {
    const std::size_t at = std::ranges::find(header, column) - header.begin();
    return at >= std::min(header.size(), row.size()) || row[at] == "n/a" ? std::string_view()
                                                                         : row[at];
  };
  for (const auto& [code, gait] : gaits) {
    const std::string_view start = cell(fmt::format("{}_start", code));
    const std::string_view stop = cell(fmt::format("{}_stop", code));
    if (start.empty() && stop.empty()) continue;
    const std::string take = fmt::format("{}_{}", cell("style_name"), code);
    with_context(take, [&] {
      const int first = parse_frame(start, 0);
      const FrameCut cut{first, parse_frame(stop, first + 1)};
      if (cuts.try_emplace(take, cut).first->second != cut) fail("it has other frames above");
    });
  }
}

}  // namespace

std::optional<StyledTake> styled_take(const Path& file) {
  const std::string stem = to_string(file.stem());
  const std::size_t bar = stem.rfind('_');
  if (bar == 0 || bar == std::string::npos) return std::nullopt;
  for (const auto& [code, gait] : gaits) {
    if (lower_case(stem.substr(bar + 1)) == code) return StyledTake{stem.substr(0, bar), gait};
  }
  return std::nullopt;
}

FrameCuts parse_frame_cuts(std::string_view bytes) {
  std::istringstream text(decode_text(bytes));
  const char line_end = text.view().find('\n') == std::string_view::npos ? '\r' : '\n';
  std::vector<std::string> header;
  FrameCuts cuts;
  std::string line;
  for (int number = 1; std::getline(text, line, line_end); ++number) {
    const std::vector<std::string> cells = cells_of(line);
    if (std::ranges::count(cells, "style_name") > 0) {
      header = cells;
    } else {
      with_context(fmt::format("line {}", number), [&] { add_row(header, cells, cuts); });
    }
  }
  if (cuts.empty())
    fail("it gives no frames under columns such as STYLE_NAME, FW_START and FW_STOP");
  return cuts;
}

}  // namespace ossa::corpus

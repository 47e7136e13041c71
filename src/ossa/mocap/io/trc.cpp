#include "ossa/mocap/io/trc.h"

#include "ossa/base/parse.h"
#include "ossa/base/text.h"
#include "ossa/mocap/io/names.h"
#include "ossa/mocap/io/timing.h"

namespace ossa::mocap {
namespace {

using Cells = std::vector<std::string_view>;

/// The frame's number and its time come before the coordinates.
constexpr std::size_t first_coordinate = 2;
constexpr float largest_coordinate = 1e7f;

/// Spreadsheets put quotes round some cells.
std::string_view unquoted(std::string_view cell) {
  const bool is_quoted = cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"');
  return is_quoted ? cell.substr(1, cell.size() - 2) : cell;
}

/// The rows that are not blank. Tabs part the cells, so an empty one is a missing marker; a row
/// without any tab is parted at its spaces.
class Rows {
 public:
  explicit Rows(std::string_view text) : rest_(text) {}

  /// Empty at the end.
  Cells next() {
    while (!rest_.empty()) {
      const std::string_view row = rest_.substr(0, rest_.find_first_of("\r\n"));
      const std::size_t ending = rest_.substr(row.size(), 2) == "\r\n" ? 2 : 1;
      rest_.remove_prefix(std::min(row.size() + ending, rest_.size()));
      ++line_;
      if (!trim(row).empty()) return cells_of(trim(row));
    }
    return {};
  }
  int line() const { return line_; }

 private:
  static Cells cells_of(std::string_view row) {
    const char gap = row.find('\t') == row.npos ? ' ' : '\t';
    Cells cells;
    for (std::size_t start = 0; start <= row.size();) {
      const std::string_view cell = row.substr(start, row.find(gap, start) - start);
      start += cell.size() + 1;
      if (gap == '\t' || !cell.empty()) cells.push_back(unquoted(trim(cell)));
    }
    return cells;
  }

  std::string_view rest_;
  int line_ = 0;
};

/// A comma can only be a decimal one here.
float number_in(std::string_view cell) {
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  return parse_number(text, -largest_coordinate, largest_coordinate);
}

struct Header {
  float fps = 0;
  float metres = 1;
  std::vector<std::string> names;
};

Header read_header(Rows& rows) {
  rows.next();
  const Cells keys = rows.next();
  const Cells values = rows.next();
  if (keys.size() == 1 && keys[0].find_first_of(",;") != keys[0].npos) {
    fail("its cells are parted by commas or semicolons; save it as tab-separated text");
  }
  const auto value_of = [&](std::string_view key) {
    const std::size_t at = std::ranges::find(keys, lower_case(key), lower_case) - keys.begin();
    if (at >= std::min(keys.size(), values.size())) fail("the header has no {}", key);
    return values[at];
  };
  Header header{number_in(value_of("DataRate")), parse_unit(lower_case(value_of("Units")))};
  require_frame_rate(header.fps);
  const Cells names = rows.next();
  for (std::size_t i = first_coordinate; i < names.size(); ++i) {
    if (!names[i].empty()) header.names.emplace_back(names[i]);
  }
  return header;
}

Sighting sighting_of(const Cells& cells, std::span<const std::optional<Mark>> marks, float metres) {
  const auto is_missing = [](std::string_view cell) {
    return cell.empty() || lower_case(cell).ends_with("nan");
  };
  Sighting seen;
  for (std::size_t i = 0; i < marks.size() && first_coordinate + 3 * i + 3 <= cells.size(); ++i) {
    const auto xyz = std::span(cells).subspan(first_coordinate + 3 * i, 3);
    const std::optional<Mark> mark = marks[i];
    if (!mark || std::ranges::any_of(xyz, is_missing)) continue;
    const Vec3 point(number_in(xyz[0]), number_in(xyz[1]), number_in(xyz[2]));
    if (point == Vec3(0)) continue;  // How some systems write a hidden marker.
    seen[*mark] = {.point = metres * point, .confidence = 1};
    seen.confidence = 1;
  }
  return seen;
}

/// The axis along which the shoulders are mostly above the knees.
Vec3 usual_up(const View& view) {
  Vec3 up(0);
  for (const Sighting& seen : view.frames) {
    for (const auto& [top, low] : {std::pair(Mark::left_shoulder, Mark::left_knee),
                                   std::pair(Mark::right_shoulder, Mark::right_knee)}) {
      if (seen[top].confidence * seen[low].confidence > 0) up += seen[top].point - seen[low].point;
    }
  }
  return nearest_axis(unit(up, axis_y));
}

std::vector<std::optional<Mark>> marks_of(const Header& header) {
  std::vector<std::optional<Mark>> marks(header.names.size());
  std::ranges::transform(header.names, marks.begin(), mark_named);
  for (const Mark needed :
       {Mark::left_shoulder, Mark::right_shoulder, Mark::left_hip, Mark::right_hip}) {
    if (std::ranges::count(marks, needed) > 0) continue;
    fail("no marker is the {}; name joint centres as in LShoulder, RHip or left_knee",
         mark_name(needed));
  }
  return marks;
}

}  // namespace

bool is_trc(std::string_view text) {
  const std::string start = lower_case(trim(text.substr(0, 64)));
  return start.starts_with("pathfiletype") || start.starts_with("\"pathfiletype");
}

View trc_view(std::string_view text, const LandmarkHints& hints, Warnings& warnings) {
  Rows rows(text);
  const Header header = read_header(rows);
  const std::vector<std::optional<Mark>> marks = marks_of(header);
  View view{.fps = header.fps, .depth = Depth::world};
  std::optional<float> first;
  for (Cells cells = rows.next(); !cells.empty(); cells = rows.next()) {
    if (!first && lower_case(cells[0]).starts_with('x')) continue;  // "X1 Y1 Z1 ...".
    with_context(fmt::format("line {}", rows.line()), [&] {
      const float number = number_in(cells[0]);
      first = first.value_or(number);
      const float frame = std::round(number - *first);
      if (frame < view.frames.size()) fail("frame {} is out of order", cells[0]);
      require_frame_count(frame + 1);
      view.frames.resize(static_cast<std::size_t>(frame));
      view.frames.push_back(sighting_of(cells, marks, header.metres));
    });
  }
  require_frame_count(view.frames.size());

  const Vec3 up = hints.up ? *hints.up : usual_up(view);
  if (!hints.up && up != axis_y) {
    warn(warnings, "the body stands along {}, which is taken as up; --up says otherwise",
         axis_name(up));
  }
  const Quat upright = turn_between(up, axis_y);
  for (Sighting& seen : view.frames) {
    for (Landmark& mark : seen.marks) mark.point = upright * mark.point;
  }
  return view;
}

}  // namespace ossa::mocap

#include <ranges>

#include "ossa/base/parse.h"
#include "ossa/base/text.h"
#include "ossa/pipeline/sheet.h"
#include "ossa/render/film.h"

namespace ossa {
namespace {

constexpr int max_moments = 200;

std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> items;
  for (const auto item : std::views::split(text, ',')) {
    items.push_back(trim({item.begin(), item.end()}));
  }
  if (items.empty()) fail("the list is empty");
  return items;
}

}  // namespace

Moments parse_moments(std::string_view text) {
  if (text.find_first_of(",.s") == std::string_view::npos) {
    return {.count = parse_integer(text, 1, max_moments)};
  }
  Moments moments;
  for (std::string_view item : split_list(text)) {
    if (item.ends_with('s')) item.remove_suffix(1);
    moments.times_s.push_back(parse_number(item, 0, 1e6f));
  }
  if (moments.times_s.size() > max_moments) fail("give at most {} times", max_moments);
  return moments;
}

std::vector<std::string> parse_sides(std::string_view text) {
  std::vector<std::string> sides;
  for (const std::string_view item : split_list(text)) {
    sides.emplace_back(viewpoint_named(lower_case(item)).name);
  }
  return sides;
}

PixelSize parse_cell(std::string_view text) {
  const auto side = [](std::string_view digits) { return parse_integer(digits, 32, 4096); };
  const std::size_t cross = text.find('x');
  if (cross == std::string_view::npos) return {side(text), side(text)};
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

HeatChoice parse_heat(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::string kind = lower_case(text.substr(0, colon));
  const bool alone = colon == std::string_view::npos;
  if (alone && kind == "pinch") return {HeatChoice::Kind::pinch};
  if (alone && kind == "stretch") return {HeatChoice::Kind::stretch};
  if (!alone && kind == "weights" && colon + 1 < text.size()) {
    return {HeatChoice::Kind::weights, std::string(text.substr(colon + 1))};
  }
  fail("\"{}\" is not a heat; give pinch, stretch, or weights:JOINT, such as weights:leftHand",
       text);
}

}  // namespace ossa

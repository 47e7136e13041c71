#include "ossa/corpus/rows.h"

#include <fmt/ranges.h>

namespace ossa::corpus::cells {
namespace {

template <class T>
constexpr std::string_view kind_name = std::is_same_v<T, std::string>    ? "text"
                                       : std::is_same_v<T, std::uint8_t> ? "booleans"
                                       : std::is_integral_v<T>           ? "integers"
                                                                         : "fractions";

}  // namespace

template <class Stored>
std::vector<Stored> values_as(Column::Values values) {
  const auto convert = []<class Found>(std::vector<Found>& found) -> std::vector<Stored> {
    if constexpr (std::is_same_v<Found, Stored>) {
      return std::move(found);
    } else if constexpr (std::is_floating_point_v<Stored> && std::is_signed_v<Found>) {
      return {found.begin(), found.end()};
    } else if constexpr (kind_name<Found> == kind_name<Stored>) {
      for (const Found value : found) {
        if (!std::in_range<Stored>(value)) fail("{} is too large", value);
      }
      return {found.begin(), found.end()};
    } else {
      // Writers give a column of empty lists any type.
      if (!found.empty()) fail("holds {}, not {}", kind_name<Found>, kind_name<Stored>);
      return {};
    }
  };
  return std::visit(convert, values);
}

template std::vector<std::uint8_t> values_as(Column::Values);
template std::vector<std::int32_t> values_as(Column::Values);
template std::vector<std::int64_t> values_as(Column::Values);
template std::vector<float> values_as(Column::Values);
template std::vector<double> values_as(Column::Values);
template std::vector<std::string> values_as(Column::Values);

Column& column_named(Table& table, std::string_view name, bool is_list) {
  const auto found = std::ranges::find(table.columns, name, &Column::name);
  if (found == table.columns.end()) fail("is missing");
  if (found->is_list != is_list)
    fail("should hold {} in each row", is_list ? "a list" : "one value");
  return *found;
}

std::size_t position_of(std::string_view name, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail("\"{}\" is not one of {}", name, fmt::join(names, ", "));
  return found - names.begin();
}

}  // namespace ossa::corpus::cells

#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <utility>

#include "ossa/base/error.h"
#include "ossa/base/math.h"
#include "ossa/corpus/table.h"

// Between a list of structs and a Table. A struct names its columns once, for both ways:
//
//     struct Dot {
//       std::int32_t id = 0;
//       Vec3 position;
//       static void columns(auto&& column) {
//         column("id", &Dot::id);
//         column("position", &Dot::position);
//       }
//     };
//
// A member is a bool, an int32, an int64, a float, a double, a string, or an enum for which
// `names_of(Enum)` gives the names. Vectors, quaternions (xyzw), and arrays of any of these become
// flat lists, as does a std::vector of any of those.
namespace ossa::corpus {
namespace cells {

/// How a member lies in a column: as `width` values of type `Stored`, which `each` visits in order.
template <class T>
struct Layout {
  using Stored = std::conditional_t<std::is_enum_v<T>, std::string,
                                    std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>>;
  static constexpr std::size_t width = 1;
  static constexpr bool is_list = false;
  static void each(auto& cell, auto&& visit) { visit(cell); }
};

template <class Item, std::size_t count>
struct ListLayout {
  using Stored = Layout<Item>::Stored;
  static constexpr std::size_t width = count * Layout<Item>::width;
  static constexpr bool is_list = true;
  static void each(auto& cell, auto&& visit) {
    for (std::size_t i = 0; i < count; ++i) Layout<Item>::each(cell[i], visit);
  }
};

template <class Item, std::size_t count>
struct Layout<std::array<Item, count>> : ListLayout<Item, count> {};
template <glm::length_t count, class Item>
struct Layout<glm::vec<count, Item>> : ListLayout<Item, count> {};
template <>
struct Layout<Quat> : ListLayout<float, 4> {};

/// `width` is that of one item.
template <class Item>
struct Layout<std::vector<Item>> : ListLayout<Item, 1> {
  static void each(auto& cell, auto&& visit) {
    for (auto& item : cell) Layout<Item>::each(item, visit);
  }
};

template <class Row, class Member>
using CellOf = std::remove_cvref_t<std::invoke_result_t<Member, Row&>>;

/// The column's values as that type, which other writers may have widened or narrowed. Text for a
/// number, a fraction for an integer and an integer that does not fit are Errors.
template <class Stored>
std::vector<Stored> values_as(Column::Values values);

/// Throws unless the table has it, as lists or as single values.
Column& column_named(Table& table, std::string_view name, bool is_list);

/// The position of `name` in `names`; any other is an Error that lists them.
std::size_t position_of(std::string_view name, std::span<const std::string_view> names);

template <class Value, class Stored>
void load(Value& value, Stored& stored) {
  if constexpr (std::is_enum_v<Value>) {
    value = static_cast<Value>(position_of(stored, names_of(value)));
  } else {
    value = std::move(stored);
  }
}

}  // namespace cells

template <class Enum>
  requires std::is_enum_v<Enum>
std::string_view name_of(Enum value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

template <class Row>
Table to_table(const std::vector<Row>& rows) {
  Table table;
  Row::columns([&]<class Member>(std::string_view name, Member member) {
    using Layout = cells::Layout<cells::CellOf<Row, Member>>;
    Column& column = table.columns.emplace_back(Column{std::string(name), {}, Layout::is_list});
    auto& values = column.values.emplace<std::vector<typename Layout::Stored>>();
    values.reserve(rows.size() * Layout::width);
    for (const Row& row : rows) {
      Layout::each(std::invoke(member, row), [&]<class Value>(const Value& value) {
        if constexpr (std::is_enum_v<Value>) {
          values.emplace_back(name_of(value));
        } else {
          values.push_back(value);
        }
      });
      if (Layout::is_list) column.ends.push_back(values.size());
    }
  });
  return table;
}

/// Columns that the struct does not name are ignored. One that is missing, or of another type or
/// length, is an Error that names it.
template <class Row>
std::vector<Row> from_table(Table table) {
  std::vector<Row> rows(table.columns.empty() ? 0 : table.columns.front().rows());
  Row::columns([&]<class Member>(std::string_view name, Member member) {
    using Cell = cells::CellOf<Row, Member>;
    using Layout = cells::Layout<Cell>;
    with_context(fmt::format("column {}", name), [&] {
      Column& column = cells::column_named(table, name, Layout::is_list);
      if (column.rows() != rows.size()) fail("is not as long as the others");
      auto values = cells::values_as<typename Layout::Stored>(std::move(column.values));
      std::size_t next = 0;
      for (std::size_t r = 0; r < rows.size(); ++r) {
        Cell& cell = std::invoke(member, rows[r]);
        if constexpr (Layout::is_list) {
          const std::size_t count = column.ends[r] - next;
          if constexpr (requires { cell.resize(0); }) {
            if (count % Layout::width != 0) {
              fail("row {} has {} values, which is no multiple of {}", r, count, Layout::width);
            }
            cell.resize(count / Layout::width);
          } else if (count != Layout::width) {
            fail("row {} has {} values, not {}", r, count, Layout::width);
          }
        }
        Layout::each(cell, [&](auto& value) { cells::load(value, values[next++]); });
      }
    });
  });
  return rows;
}

}  // namespace ossa::corpus

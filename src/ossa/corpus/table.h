#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace ossa::corpus {

/// One value a row, or one list a row. Nothing is null.
struct Column {
  /// Bytes stand for booleans.
  using Values =
      std::variant<std::vector<std::uint8_t>, std::vector<std::int32_t>, std::vector<std::int64_t>,
                   std::vector<float>, std::vector<double>, std::vector<std::string>>;

  std::string name;
  Values values;  ///< Row after row.
  bool is_list = false;
  std::vector<std::uint64_t> ends;  ///< Of lists: where each row's values end.

  std::size_t rows() const;
};

/// What a Parquet file holds. rows.h turns structs into one, and back.
struct Table {
  std::map<std::string, std::string> metadata;
  std::vector<Column> columns;
};

/// The form in which a table passes to and from the helper program, in this machine's byte order.
void write_columns(const Table& table, std::ostream& out);
Table read_columns(std::istream& in);

}  // namespace ossa::corpus

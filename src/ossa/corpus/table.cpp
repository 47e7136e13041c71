#include "ossa/corpus/table.h"

#include <istream>
#include <ostream>

#include "ossa/base/error.h"
#include "ossa/base/version.h"

namespace ossa::corpus {
namespace {

template <class T>
concept Sequence = requires(T items) { items.resize(0); };

template <class T>
void put(std::ostream& out, const T& value) {
  if constexpr (!Sequence<T>) {
    out.write(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    put<std::uint64_t>(out, value.size());
    if constexpr (Sequence<typename T::value_type>) {
      for (const auto& item : value) put(out, item);
    } else {
      out.write(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
    }
  }
}

template <class T>
T take(std::istream& in) {
  T value{};
  if constexpr (!Sequence<T>) {
    in.read(reinterpret_cast<char*>(&value), sizeof value);
  } else {
    value.resize(take<std::uint64_t>(in));
    if constexpr (Sequence<typename T::value_type>) {
      for (auto& item : value) item = take<typename T::value_type>(in);
    } else {
      in.read(reinterpret_cast<char*>(value.data()), value.size() * sizeof value[0]);
    }
  }
  if (!in) fail("a table was cut short between ossa and ossa-parquet; is the disk full?");
  return value;
}

template <std::size_t index = 0>
Column::Values take_values(std::istream& in, std::size_t kind) {
  if constexpr (index + 1 < std::variant_size_v<Column::Values>) {
    if (kind != index) return take_values<index + 1>(in, kind);
  }
  return take<std::variant_alternative_t<index, Column::Values>>(in);
}

}  // namespace

std::size_t Column::rows() const {
  return is_list ? ends.size() : std::visit([](const auto& it) { return it.size(); }, values);
}

void write_columns(const Table& table, std::ostream& out) {
  put(out, std::string(version()));
  put<std::uint64_t>(out, table.metadata.size());
  for (const auto& [key, value] : table.metadata) {
    put(out, key);
    put(out, value);
  }
  put<std::uint64_t>(out, table.columns.size());
  for (const Column& column : table.columns) {
    put(out, column.name);
    put(out, column.is_list);
    put(out, column.ends);
    put<std::uint8_t>(out, column.values.index());
    std::visit([&](const auto& values) { put(out, values); }, column.values);
  }
  if (!out.flush()) fail("cannot write a table to the temporary folder; is the disk full?");
}

Table read_columns(std::istream& in) {
  if (take<std::string>(in) != version()) {
    fail("ossa and ossa-parquet are of different versions; install both again");
  }
  Table table;
  for (auto left = take<std::uint64_t>(in); left > 0; --left) {
    const auto key = take<std::string>(in);
    table.metadata[key] = take<std::string>(in);
  }
  table.columns.resize(take<std::uint64_t>(in));
  for (Column& column : table.columns) {
    column.name = take<std::string>(in);
    column.is_list = take<bool>(in);
    column.ends = take<std::vector<std::uint64_t>>(in);
    column.values = take_values(in, take<std::uint8_t>(in));
  }
  return table;
}

}  // namespace ossa::corpus

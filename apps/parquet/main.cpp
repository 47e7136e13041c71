// ossa-parquet: turns the columns of ossa/corpus/table.h into a Parquet file and back, for ossa,
// which must not load Arrow itself.

#include <fstream>
#include <limits>

#include <arrow/io/file.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/column_reader.h>
#include <parquet/column_writer.h>
#include <parquet/file_reader.h>
#include <parquet/file_writer.h>

#include "ossa/base/error.h"
#include "ossa/base/file.h"
#include "ossa/corpus/table.h"

namespace ossa::corpus {
namespace {

namespace schema = parquet::schema;
using parquet::Repetition;

constexpr std::size_t rows_in_group = 1 << 16;

/// Parquet's type for each kind of Column::Values.
template <class T>
using Physical = std::tuple_element_t<
    Column::Values(std::vector<T>()).index(),
    std::tuple<parquet::BooleanType, parquet::Int32Type, parquet::Int64Type, parquet::FloatType,
               parquet::DoubleType, parquet::ByteArrayType>>;

template <class T>
schema::NodePtr node_of(const Column& column, const std::vector<T>&) {
  auto leaf = schema::PrimitiveNode::Make(
      column.is_list ? "element" : column.name, Repetition::REQUIRED,
      std::is_class_v<T> ? parquet::LogicalType::String() : parquet::LogicalType::None(),
      Physical<T>::type_num);
  if (!column.is_list) return leaf;
  return schema::GroupNode::Make(column.name, Repetition::REQUIRED,
                                 {schema::GroupNode::Make("list", Repetition::REPEATED, {leaf})},
                                 parquet::LogicalType::List());
}

template <class T>
void write_rows(const Column& column, const std::vector<T>& values, std::size_t first,
                std::size_t last, parquet::ColumnWriter* writer) {
  const auto start_of = [&](std::size_t row) -> std::size_t {
    return column.is_list && row > 0 ? column.ends[row - 1] : row;
  };
  std::vector<std::int16_t> defined, repeated;
  for (std::size_t row = first; column.is_list && row < last; ++row) {
    const std::size_t count = start_of(row + 1) - start_of(row);
    defined.resize(defined.size() + std::max<std::size_t>(count, 1), count > 0 ? 1 : 0);
    repeated.push_back(0);
    repeated.resize(defined.size(), 1);
  }
  using Value = Physical<T>::c_type;
  const std::size_t count = start_of(last) - start_of(first);
  const auto batch = std::make_unique<Value[]>(count);
  for (std::size_t i = 0; i < count; ++i) batch[i] = Value(values[start_of(first) + i]);
  static_cast<parquet::TypedColumnWriter<Physical<T>>*>(writer)->WriteBatch(
      column.is_list ? defined.size() : count, defined.data(), repeated.data(), batch.get());
}

void write(const Table& table, const std::string& path) {
  const std::size_t rows = table.columns.empty() ? 0 : table.columns.front().rows();
  parquet::WriterProperties::Builder properties;
  properties.compression(parquet::Compression::SNAPPY)->disable_dictionary()->created_by("ossa");
  schema::NodeVector nodes;
  for (const Column& column : table.columns) {
    if (column.rows() != rows) fail("the column {} is not as long as the others", column.name);
    nodes.push_back(std::visit([&](const auto& it) { return node_of(column, it); }, column.values));
    if (std::holds_alternative<std::vector<std::string>>(column.values)) {
      properties.enable_dictionary(column.name + (column.is_list ? ".list.element" : ""));
    }
  }
  const auto metadata = std::make_shared<arrow::KeyValueMetadata>();
  for (const auto& [key, value] : table.metadata) metadata->Append(key, value);

  PARQUET_ASSIGN_OR_THROW(const auto out, arrow::io::FileOutputStream::Open(path));
  const auto root = schema::GroupNode::Make("schema", Repetition::REQUIRED, nodes);
  const auto file = parquet::ParquetFileWriter::Open(
      out, std::static_pointer_cast<schema::GroupNode>(root), properties.build(), metadata);
  for (std::size_t first = 0; first < rows; first += rows_in_group) {
    parquet::RowGroupWriter* group = file->AppendRowGroup();
    const std::size_t last = std::min(rows, first + rows_in_group);
    for (const Column& column : table.columns) {
      std::visit([&](const auto& it) { write_rows(column, it, first, last, group->NextColumn()); },
                 column.values);
    }
  }
  file->Close();
  PARQUET_THROW_NOT_OK(out->Close());
}

template <class T>
void read_rows(parquet::ColumnReader& any, Column& column, std::vector<T>& values) {
  constexpr int batch_size = 4096;
  auto& reader = static_cast<parquet::TypedColumnReader<Physical<T>>&>(any);
  const int present = reader.descr()->max_definition_level();
  // Below this level of definition a list has no item, not even a null.
  const int item = column.is_list ? present - reader.descr()->schema_node()->is_optional() : 0;
  std::vector<std::int16_t> defined(batch_size), repeated(batch_size);
  const auto batch = std::make_unique<typename Physical<T>::c_type[]>(batch_size);
  while (reader.HasNext()) {
    std::int64_t count = 0;
    const auto levels =
        reader.ReadBatch(batch_size, defined.data(), repeated.data(), batch.get(), &count);
    if (levels == 0) fail("the column {} is cut short", column.name);
    for (std::int64_t level = 0, next = 0; level < levels; ++level) {
      if (column.is_list && (repeated[level] == 0 || column.ends.empty()))
        column.ends.emplace_back();
      if (defined[level] == present) {
        values.emplace_back(
            static_cast<std::conditional_t<std::is_class_v<T>, std::string_view, T>>(
                batch[next++]));
      } else if (defined[level] >= item) {
        if constexpr (std::is_floating_point_v<T>) {
          values.push_back(std::numeric_limits<T>::quiet_NaN());
        } else {
          fail("column {}: row {} is null", column.name, column.rows() - column.is_list);
        }
      }
      if (column.is_list) column.ends.back() = values.size();
    }
  }
}

template <class T, class... Others>
bool choose_values(parquet::Type::type type, Column::Values& values) {
  if (type == Physical<T>::type_num) {
    values.emplace<std::vector<T>>();
    return true;
  }
  if constexpr (sizeof...(Others) > 0) return choose_values<Others...>(type, values);
  return false;
}

Table read(const std::string& path) {
  const auto file = parquet::ParquetFileReader::OpenFile(path);
  const auto about = file->metadata();
  Table table;
  if (const auto& pairs = about->key_value_metadata()) {
    for (int i = 0; i < pairs->size(); ++i) table.metadata[pairs->key(i)] = pairs->value(i);
  }
  for (int c = 0; c < about->num_columns(); ++c) {
    const parquet::ColumnDescriptor* leaf = about->schema()->Column(c);
    const schema::Node* root = about->schema()->GetColumnRoot(c);
    Column column{root->name(), {}, leaf->max_repetition_level() > 0};
    const bool is_flat = root->is_primitive() ||
                         (root->logical_type()->is_list() && leaf->max_repetition_level() == 1);
    if (!is_flat ||
        !choose_values<std::uint8_t, std::int32_t, std::int64_t, float, double, std::string>(
            leaf->physical_type(), column.values)) {
      continue;
    }
    for (int g = 0; g < about->num_row_groups(); ++g) {
      const auto reader = file->RowGroup(g)->Column(c);
      std::visit([&](auto& values) { read_rows(*reader, column, values); }, column.values);
    }
    table.columns.push_back(std::move(column));
  }
  return table;
}

}  // namespace
}  // namespace ossa::corpus

int main(int argc, char** argv) {
  using namespace ossa;
  const std::string_view verb = argc == 4 ? argv[1] : "";
  try {
    if (verb == "write") {
      std::ifstream in(to_path(argv[2]), std::ios::binary);
      corpus::write(corpus::read_columns(in), argv[3]);
    } else if (verb == "read") {
      std::ofstream out(to_path(argv[3]), std::ios::binary);
      write_columns(corpus::read(argv[2]), out);
    } else {
      fail("ossa-parquet is run by ossa; try `ossa corpus --help`");
    }
    return 0;
  } catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
  } catch (const std::exception& error) {
    fmt::print(stderr, "cannot {} it as Parquet: {}\n", verb, error.what());
  }
  return 2;
}

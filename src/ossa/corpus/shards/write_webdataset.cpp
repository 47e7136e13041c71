#include <numeric>

#include "ossa/corpus/rows.h"
#include "ossa/corpus/shards/writers.h"
#include "ossa/formats/gltf/json.h"

namespace ossa::corpus {
namespace {

using gltf::Json;

constexpr std::size_t tar_block = 512;

/// Of a plain file with no owner and no date, so that the same files give the same archive.
std::string tar_header(std::string_view name, std::size_t size) {
  constexpr std::size_t checksum_at = 148;
  constexpr char end = '\0';
  std::string header(name);
  header.resize(100);
  // Mode, owner, group, size, time, a blank checksum, and the type.
  header +=
      fmt::format("0000644{0}0000000{0}0000000{0}{1:011o}{0}00000000000{0}        0", end, size);
  header.resize(257);
  header += fmt::format("ustar{}00", end);
  header.resize(tar_block);
  const int sum = std::accumulate(header.begin(), header.end(), 0,
                                  [](int total, unsigned char byte) { return total + byte; });
  return header.replace(checksum_at, 7, fmt::format("{:06o}{}", sum, end));
}

/// An object for each row, with the names of its columns. NaN is null.
template <class Row>
Json::Array rows_json(const std::vector<Row>& rows) {
  Json::Array objects(rows.size());
  for (const Column& column : to_table(rows).columns) {
    const auto value_at = [&](std::size_t i) {
      return std::visit(
          [i]<class T>(const std::vector<T>& values) {
            if constexpr (std::is_floating_point_v<T>) {
              if (!std::isfinite(values[i])) return Json();
            }
            return Json(values[i]);
          },
          column.values);
    };
    for (std::size_t r = 0, next = 0; r < rows.size(); ++r) {
      Json::Array list;
      while (column.is_list && next < column.ends[r]) list.push_back(value_at(next++));
      objects[r].set(column.name, column.is_list ? Json(std::move(list)) : value_at(r));
    }
  }
  return objects;
}

class WebDatasetWriter : public ExportWriter {
 public:
  explicit WebDatasetWriter(StagedStream& out) : out_(out) {}

  void add(const ExportItem& item) override {
    const std::span<const LabelRow> labels = item.shard.labels_of(item.image.id);
    ImageRow image = item.image;
    image.files[static_cast<int>(Channel::color)] = item.color_file;
    Json json = std::move(rows_json(std::vector{image}).front());
    json.set("version", schema_version);
    json.set("people", rows_json(std::vector(labels.begin(), labels.end())));
    json.set("results", rows_json(item.results));
    add_file(image_key(image.id) + ".json", json.dump());
    for (std::size_t c = 0; c < image.files.size() && !item.color_file.empty(); ++c) {
      const Bundle& bundle = Channel(c) == Channel::color ? *item.color_bundle : item.shard.bundle;
      const std::string_view name = name_in_bundle(image.files[c]);
      add_file(name, bundle.read(name));
    }
  }

  void finish() override {
    out_.write(std::string(2 * tar_block, '\0'));
    out_.close();
  }

 private:
  void add_file(std::string_view name, std::string bytes) {
    out_.write(tar_header(name, bytes.size()));
    bytes.resize((bytes.size() + tar_block - 1) / tar_block * tar_block);
    out_.write(bytes);
  }

  StagedStream& out_;
};

}  // namespace

std::unique_ptr<ExportWriter> webdataset_writer(StagedStream& out) {
  return std::make_unique<WebDatasetWriter>(out);
}

}  // namespace ossa::corpus

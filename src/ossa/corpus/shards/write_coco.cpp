#include <set>

#include "ossa/base/version.h"
#include "ossa/corpus/rows.h"
#include "ossa/corpus/shards/coco_skeleton.h"
#include "ossa/corpus/shards/writers.h"
#include "ossa/formats/gltf/json.h"

namespace ossa::corpus {
namespace {

using gltf::Json;
using gltf::object;

constexpr int person_category = 1;

Json category_json() {
  Json::Array skeleton;
  for (const auto [from, to] : coco_skeleton) skeleton.emplace_back(Json::Array{from + 1, to + 1});
  return object({{"id", person_category},
                 {"name", "person"},
                 {"supercategory", "person"},
                 {"keypoints", Json::Array(keypoint_names.begin(), keypoint_names.end())},
                 {"skeleton", skeleton}});
}

/// Each pair of licence and credit among the sources, since some licences ask to be passed on.
Json info_json(const Plan& plan) {
  std::set<std::pair<std::string, std::string>> terms;
  for (const SourceRow& source : plan.sources) terms.emplace(source.licence, source.credit);
  terms.erase({"", ""});
  Json::Array sources;
  for (const auto& [licence, credit] : terms) {
    sources.push_back(object({{"licence", licence}, {"credit", credit}}));
  }
  return object({{"description", "Synthetic people, rendered by Ossa"},
                 {"version", version()},
                 {"seed", plan.sources.front().seed},
                 {"sources", sources}});
}

Json image_json(const ExportItem& item) {
  const ImageRow& image = item.image;
  Json json = object({{"id", image.id},
                      {"file_name", item.color_file},
                      {"width", image.width},
                      {"height", image.height},
                      {"scene", image.scene},
                      {"split", name_of(image.split)}});
  for (const ResultRow& result : item.results) {
    Json model = object({{"model", result.model}, {"checkpoint", result.checkpoint}});
    if (result.file.empty()) {
      model.set("score", result.score);
      json.at("scores").push(std::move(model));
    } else if (result.file == item.color_file) {
      json.set("restyled", std::move(model));
    }
  }
  return json;
}

Json annotation_json(const ImageRow& image, const LabelRow& label, std::int64_t id) {
  Json::Array keypoints;
  int labelled = 0;
  for (int k = 0; k < keypoint_count; ++k) {
    const int seen = label.keypoints.visibility[k];
    const Vec2 pixel = seen == visibility::outside ? Vec2(0) : Vec2(label.keypoints.pixels[k]);
    keypoints.insert(keypoints.end(), {pixel.x, pixel.y, seen});
    labelled += seen != visibility::outside;
  }
  return object({{"id", id},
                 {"image_id", image.id},
                 {"category_id", person_category},
                 {"iscrowd", 0},
                 {"bbox", label.box},
                 {"area", label.area_px},
                 {"segmentation", object({{"size", Json::Array{image.height, image.width}},
                                          {"counts", label.mask_rle}})},
                 {"num_keypoints", labelled},
                 {"keypoints", keypoints},
                 {"person", label.person},
                 {"identity", label.identity}});
}

/// Annotations go straight to the file. The list of images waits in another until the end.
class CocoWriter : public ExportWriter {
 public:
  CocoWriter(StagedStream& out, const Plan& plan) : out_(out), images_(out.target(), {}) {
    out_.write(fmt::format(R"({{"info":{},"licenses":[],"categories":[{}],"annotations":[)",
                           info_json(plan).dump(), category_json().dump()));
  }

  void add(const ExportItem& item) override {
    images_.write((image_count_++ == 0 ? "\n" : ",\n") + image_json(item).dump());
    for (const LabelRow& label : item.shard.labels_of(item.image.id)) {
      if (label.area_px == 0) continue;
      // From 1: COCO's evaluation takes an id of 0 for no match.
      ++annotation_count_;
      out_.write((annotation_count_ == 1 ? "\n" : ",\n") +
                 annotation_json(item.image, label, annotation_count_).dump());
    }
  }

  void finish() override {
    images_.close();
    out_.write("],\"images\":[");
    std::ifstream images(images_.file().temporary(), std::ios::binary);
    for (std::string line; std::getline(images, line);) out_.write(line + '\n');
    out_.write("]}\n");
    out_.close();
  }

 private:
  StagedStream& out_;
  StagedStream images_;
  std::int64_t image_count_ = 0;
  std::int64_t annotation_count_ = 0;
};

}  // namespace

std::unique_ptr<ExportWriter> coco_writer(StagedStream& out, const Plan& plan) {
  return std::make_unique<CocoWriter>(out, plan);
}

}  // namespace ossa::corpus

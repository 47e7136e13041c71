#include "ossa/corpus/photos/filter.h"

#include <map>
#include <set>

#include "ossa/base/progress.h"
#include "ossa/base/staged_file.h"
#include "ossa/base/text.h"
#include "ossa/corpus/photos/json_file.h"

namespace ossa::corpus {
namespace {

struct Photo {
  std::uint64_t key = 0;  ///< A hash of its id. Two that are alike are refused, never confused.
  std::uint32_t licence = 0;
  bool has_person = false;
};

std::uint64_t key_of(std::string_view id) { return std::hash<std::string_view>()(id); }

/// A staged file that is written bit by bit.
class StagedStream {
 public:
  StagedStream(const Path& path, const Path& input)
      : name_(to_string(path)),
        file_(with_context(name_, [&] { return StagedFile(path, {&input, 1}); })) {
    with_context(name_, [&] { file_.write({}); });
    out.open(file_.temporary(), std::ios::binary);
  }

  void close() {
    out.close();
    if (!out) fail("{}: cannot be written; is the disk full?", name_);
  }
  void publish() const { file_.publish(); }

 private:
  std::string name_;
  StagedFile file_;

 public:
  std::ofstream out;  ///< Last, so that it closes before an unpublished file is removed.
};

class Filter {
 public:
  Filter(const CocoFilterJob& job, CocoFilterReport& report, Warnings& warnings)
      : file_(job.annotations), report_(report) {
    read_licences(job.share_alike, warnings);
    read_images(warnings);
    find_people(warnings);
  }

  /// Every member goes out in its place, and every item as it was written.
  void write(std::ostream& json, std::ostream& attribution) {
    attribution << attribution_header;
    std::string_view before_member = "{";
    for (const JsonFile::Member& member : file_.members()) {
      json << std::exchange(before_member, ",\n") << '"' << member.key << "\": ";
      if (member.is_list) json << '[';
      std::string_view before_item = member.is_list ? "\n" : "";
      each_record(member, [&](const Record& record, std::string_view text) {
        if (!keeps(member.key, record, attribution)) return;
        json << std::exchange(before_item, ",\n") << text;
      });
      if (member.is_list) json << "\n]";
    }
    json << "}\n";
  }

 private:
  const JsonFile::Member& list(std::string_view key, std::string_view remedy) const {
    const JsonFile::Member* member = file_.find(key);
    if (member == nullptr || !member->is_list) fail("it has no list \"{}\"; {}", key, remedy);
    return *member;
  }

  void each_record(const JsonFile::Member& member,
                   const std::function<void(const Record&, std::string_view)>& visit) {
    std::size_t index = 0;
    file_.each_item(member, [&](std::string_view text) {
      try {
        visit(Record(text), text);
      } catch (const Error& error) {
        fail("{}[{}]: {}", printable(member.key), index, error.what());
      }
      ++index;
    });
  }

  void read_licences(bool share_alike, Warnings& warnings) {
    const auto read = [&](const Record& record, std::string_view) {
      PhotoLicence licence{std::string(record.require("id")), std::string(record["name"]),
                           std::string(record["url"]), terms_of_url(record["url"])};
      licence.is_allowed = licence.terms < PhotoTerms::share_alike ||
                           (share_alike && licence.terms == PhotoTerms::share_alike);
      if (!licence_places_.try_emplace(licence.id, report_.licences.size()).second) {
        fail("licence {} is listed twice", licence.id);
      }
      if (licence.terms == PhotoTerms::unknown) {
        warn(warnings, "licence {} has the unknown URL \"{}\", so its images are left out",
             licence.id, licence.url);
      }
      report_.licences.push_back(std::move(licence));
    };
    each_record(list("licenses", "without their URLs no image can be judged"), read);
  }

  void read_images(Warnings& warnings) {
    const std::size_t unlisted = report_.licences.size();
    report_.licences.push_back({.name = "not stated"});
    const auto read = [&](const Record& image, std::string_view) {
      const auto found = licence_places_.find(image["license"]);
      const std::size_t licence = found == licence_places_.end() ? unlisted : found->second;
      photos_.push_back({key_of(image.require("id")), static_cast<std::uint32_t>(licence)});
      ++report_.licences[licence].images;
    };
    const JsonFile::Member& images = list("images", "give a COCO annotation file");
    each_record(images, read);
    report_.images = photos_.size();
    std::ranges::sort(photos_, {}, &Photo::key);
    if (const auto twin = std::ranges::adjacent_find(photos_, {}, &Photo::key);
        twin != photos_.end()) {
      each_record(images, [&](const Record& image, std::string_view) {
        if (key_of(image["id"]) == twin->key) fail("another image has its id, {}", image["id"]);
      });
    }
    if (const std::size_t count = report_.licences.back().images; count > 0) {
      warn(warnings, "{} of the images name no listed licence, and are left out", count);
    } else {
      report_.licences.pop_back();
    }
  }

  std::set<std::string, std::less<>> person_categories() {
    constexpr std::string_view remedy = "give a person_keypoints or instances file";
    std::set<std::string, std::less<>> ids;
    each_record(list("categories", remedy), [&](const Record& category, std::string_view) {
      if (lower_case(trim(category["name"])) == "person") ids.emplace(category.require("id"));
    });
    if (ids.empty()) fail("no category is named \"person\"; {}", remedy);
    return ids;
  }

  void find_people(Warnings& warnings) {
    const auto people = person_categories();
    std::size_t orphans = 0;
    const auto read = [&](const Record& annotation, std::string_view) {
      ++report_.annotations;
      Photo* photo = find_photo(annotation.require("image_id"));
      if (photo == nullptr) {
        ++orphans;
      } else if (people.contains(annotation.require("category_id")) && !photo->has_person) {
        photo->has_person = true;
        ++report_.person_images;
        ++report_.licences[photo->licence].person_images;
      }
    };
    each_record(list("annotations", "only they tell which images show people"), read);
    if (orphans > 0) {
      warn(warnings, "{} of the annotations are of no listed image, and are left out", orphans);
    }
  }

  Photo* find_photo(std::string_view id) {
    const std::uint64_t key = key_of(id);
    const auto found = std::ranges::lower_bound(photos_, key, {}, &Photo::key);
    return found != photos_.end() && found->key == key ? &*found : nullptr;
  }

  bool keeps(std::string_view member, const Record& record, std::ostream& attribution) {
    const bool is_image = member == "images";
    const std::string_view id = record[is_image ? "id" : "image_id"];
    if (id.empty()) return true;
    const Photo* photo = find_photo(id);
    if (photo == nullptr || !photo->has_person) return false;
    const PhotoLicence& licence = report_.licences[photo->licence];
    if (!licence.is_allowed) return false;
    if (member == "annotations") ++report_.kept_annotations;
    if (is_image) {
      ++report_.kept_images;
      if (licence.terms == PhotoTerms::share_alike) ++report_.share_alike_images;
      attribution << attribution_row(record, licence);
    }
    return true;
  }

  JsonFile file_;
  CocoFilterReport& report_;
  std::map<std::string, std::size_t, std::less<>> licence_places_;
  std::vector<Photo> photos_;  ///< By key.
};

Path output_path(const CocoFilterJob& job) {
  if (extension_of(job.output) == ".json") return job.output;
  if (std::error_code ignored;
      job.output.has_extension() && !std::filesystem::is_directory(job.output, ignored)) {
    fail("{}: name a .json file, or a folder", to_string(job.output));
  }
  return job.output / job.annotations.filename().replace_extension(".filtered.json");
}

}  // namespace

CocoFilterReport filter_coco(const CocoFilterJob& job, Warnings& warnings) {
  const Path output = output_path(job);
  const std::string input = to_string(job.annotations);
  CocoFilterReport report{.written = {output, Path(output).replace_extension(".licences.csv"),
                                      Path(output).replace_extension(".attribution.csv")}};
  Progress progress("Filtering", 2);
  Filter filter = with_context(input, [&] { return Filter(job, report, warnings); });
  progress.advance();

  StagedStream json(report.written[0], job.annotations);
  StagedStream counts(report.written[1], job.annotations);
  StagedStream attribution(report.written[2], job.annotations);
  with_context(input, [&] { filter.write(json.out, attribution.out); });
  counts.out << licence_table(report.licences);
  for (StagedStream* file : {&attribution, &counts, &json}) file->close();
  for (const StagedStream* file : {&attribution, &counts, &json}) file->publish();

  if (report.kept_images == 0) warn(warnings, "no image is kept");
  return report;
}

}  // namespace ossa::corpus

#include "cli/command.h"
#include "ossa/corpus/photos/filter.h"
#include "ossa/formats/gltf/json.h"

namespace ossa::cli {
namespace {

void show(const corpus::CocoFilterReport& report, Outcome& outcome) {
  constexpr auto columns = "{:>8}{:>8}{:>8}  {:<16}{}";
  outcome.lines.push_back(fmt::format(columns, "images", "people", "kept", "terms", "licence"));
  gltf::Json licences = gltf::Json::Array();
  for (const corpus::PhotoLicence& it : report.licences) {
    outcome.lines.push_back(fmt::format(columns, it.images, it.person_images, it.kept(),
                                        terms_name(it.terms), it.url.empty() ? it.name : it.url));
    licences.push(gltf::object({{"id", it.id},
                                {"name", it.name},
                                {"url", it.url},
                                {"terms", terms_name(it.terms)},
                                {"allowed", it.is_allowed},
                                {"share_alike", it.terms == corpus::PhotoTerms::share_alike},
                                {"images", it.images},
                                {"person_images", it.person_images},
                                {"kept", it.kept()}}));
  }
  outcome.lines.push_back(fmt::format("kept {} of {} person images, with {} annotations",
                                      report.kept_images, report.person_images,
                                      report.kept_annotations));
  if (report.share_alike_images > 0) {
    outcome.lines.push_back(fmt::format(
        "share-alike: {} of them; --no-share-alike leaves those out", report.share_alike_images));
  }
  outcome.json = gltf::object({{"images", report.images},
                               {"person_images", report.person_images},
                               {"kept_images", report.kept_images},
                               {"share_alike_images", report.share_alike_images},
                               {"annotations", report.annotations},
                               {"kept_annotations", report.kept_annotations},
                               {"licences", licences}})
                     .dump();
  outcome.written = report.written;
}

}  // namespace

Command corpus_filter_coco_command() {
  const auto job = std::make_shared<corpus::CocoFilterJob>();
  Command command{"corpus filter-coco",
                  "Keep COCO's person images whose licence allows commercial use and derivatives",
                  "ossa corpus filter-coco person_keypoints_train2017.json -o people.json"};
  command.argument("ANNOTATIONS", "A COCO keypoints or instances file", into(job->annotations));
  command.option("-o,--output", "PATH",
                 "A .json file or a folder (default: NAME.filtered.json in this one)",
                 into(job->output));
  command.flag("--share-alike", "Keep share-alike images, and mark them (the default)",
               set(job->share_alike, true));
  command.flag("--no-share-alike", "Leave share-alike images out", set(job->share_alike, false));
  command.run = [job](Outcome& outcome) { show(filter_coco(*job, outcome.warnings), outcome); };
  return command;
}

}  // namespace ossa::cli

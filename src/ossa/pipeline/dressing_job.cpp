#include "ossa/pipeline/dressing_job.h"

#include "ossa/base/progress.h"
#include "ossa/base/text.h"
#include "ossa/base/unique_names.h"
#include "ossa/formats/io.h"
#include "ossa/gear/cover.h"
#include "ossa/gear/item_file.h"
#include "ossa/pipeline/load.h"

namespace ossa {
namespace {

/// On an adult. Even a wide skirt has half its area nearer the skin than this.
constexpr float no_garment_m = 0.09f;

/// Whether gear hides patches, and none of their faces is left.
bool lacks_hidden_skin(Scene scene) {
  const auto hides = [](const Mesh& mesh) { return mesh.wear && !mesh.wear->hides.empty(); };
  return std::ranges::any_of(scene.meshes, hides) && remove_hidden_skin(scene) == 0;
}

bool records_wear(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".glb" || extension == ".gltf" || extension == ".vrm";
}

void require_sense(const DressJob& job) {
  require_writable(job.save.path);
  if (job.split_items && job.remove_hidden) {
    fail(
        "--remove-hidden is for a merged character, and --split items for one that changes "
        "clothes; choose one");
  }
  if (job.split_items && job.save.anim_only)
    fail("--anim-only leaves no items to split; choose one");
  if (job.requests.empty() && job.props.empty() && !job.split_items && !job.remove_hidden &&
      !job.fix) {
    fail("there is nothing to put on; name a garment, or give --shell, --attach or --hold");
  }
}

/// "knight_coat.glb". Names that differ only in case are one file on some systems.
Path item_path(const Path& output, const std::string& item, UniqueNames& taken) {
  std::string name = lower_case(item);
  std::ranges::replace_if(
      name, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0 && c != '-'; }, '_');
  Path path = output.parent_path() / output.stem();
  path += to_path("_" + taken.claim(name));
  // A VRM is a whole avatar.
  path += extension_of(output) == ".vrm" ? Path(".glb") : output.extension();
  return path;
}

std::vector<OutputFile> encode_items(const Scene& scene, const DressJob& job, DressReport& report,
                                     Warnings& warnings) {
  std::vector<OutputFile> files;
  UniqueNames taken;
  auto item = report.items.begin();
  for (const NodeIndex node : worn_nodes(scene)) {
    item->file = item_path(job.save.path, item->name, taken);
    Changes as_for_the_body;
    SaveOptions save = job.save;
    save.path = item->file;
    const Scene alone = delivered(item_alone(scene, node), save, as_for_the_body, warnings);
    std::ranges::move(encode_scene(alone, item->file, {job.save.write.compress}, warnings),
                      std::back_inserter(files));
    ++item;
  }
  return files;
}

}  // namespace

DressReport dress_scene(Scene& scene, const DressJob& job, Warnings& warnings) {
  const Wearer wearer = prepare_wearer(scene, job.map);
  if (!(job.requests.empty() && job.props.empty()) && lacks_hidden_skin(scene)) {
    warn(warnings,
         "{}: skin under its gear was removed, so new gear cannot fit there; dress the "
         "whole body, and give --remove-hidden last",
         job.body);
  }
  std::vector<GearRequest> requests = job.requests;
  std::ranges::stable_partition(
      requests, [](const GearRequest& it) { return it.kind == GearRequest::Kind::shell; });
  std::vector<DressedItem> added;
  Progress progress("dressing", requests.size() + job.props.size());
  for (const GearRequest& request : requests) {
    std::ranges::move(dress_in(scene, wearer, request, job.read, warnings),
                      std::back_inserter(added));
    progress.advance();
  }
  std::vector<PropReport> props;
  for (const PropRequest& request : job.props) {
    props.push_back(add_prop(scene, wearer, request, job.read, warnings));
    added.push_back({props.back().node, request.source, request.held ? "gripped" : "settled"});
    added.push_back({props.back().straps, request.source, "routed"});
    progress.advance();
  }

  if (worn_nodes(scene).empty())
    fail("{}: wears nothing; name a garment, or give --shell", job.body);
  DressReport report;
  if (job.fix) report.fix = fix_gear(scene, wearer.body);
  for (const NodeIndex node : worn_nodes(scene)) {
    const Mesh& mesh = scene.meshes[scene.nodes[node].mesh];
    const auto found = std::ranges::find(added, node, &DressedItem::node);
    const DressedItem how = found == added.end() ? DressedItem{.method = "worn"} : *found;
    report.items.push_back(
        {mesh.name, how.source, how.method, *mesh.wear, measure_item(scene, wearer, node)});
    const float gap_m = report.items.back().measures.median_gap_m;
    if (found != added.end() && mesh.wear->kind == WearKind::garment &&
        gap_m > no_garment_m * wearer.size()) {
      warn(warnings,
           "{}: it stands {:.0f} mm off the skin, as no garment does; a rigid item needs "
           "--attach or --hold",
           how.source, 1000 * gap_m);
    }
    const auto prop = std::ranges::find(props, node, &PropReport::node);
    if (prop != props.end()) report.items.back().prop = *prop;
  }
  if (!records_wear(job.save.path)) {
    warn(warnings,
         "{}: only glTF and VRM say how items are worn, so `check` will take them for skin",
         to_string(job.save.path));
  }
  if (job.remove_hidden) report.removed_faces = remove_hidden_skin(scene);
  return report;
}

DressReport dress(const DressJob& job, Warnings& warnings) {
  require_sense(job);
  Scene scene = load_scene(job.body, job.read, warnings);
  DressReport report = dress_scene(scene, job, warnings);
  std::vector<OutputFile> items;
  if (job.split_items) {
    items = encode_items(scene, job, report, warnings);
    scene = without_gear(std::move(scene));
  }
  report.written =
      save_scene(scene, job.save, scene.origin.files, report.changes, warnings, std::move(items));
  return report;
}

}  // namespace ossa

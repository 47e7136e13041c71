#include "ossa/base/text.h"
#include "ossa/base/version.h"
#include "ossa/formats/fbx/fbx.h"
#include "ossa/formats/fbx/settings.h"
#include "ossa/formats/fbx/writing.h"

namespace ossa {
namespace fbx {
namespace {

struct FrameRate {
  std::int32_t time_mode;
  double per_second;
};

/// A file has one rate, so it gets that of its most densely keyed clip.
FrameRate choose_frame_rate(const Scene& scene) {
  double rate = scene.clips.empty() ? frame_rate(Clip()) : 0;
  for (const Clip& clip : scene.clips) rate = std::max<double>(rate, frame_rate(clip));
  constexpr double tolerance = 3e-4;
  // The modes that mean the same to every importer.
  for (const std::int32_t mode : {1, 2, 3, 4, 5, 6, 9, 10, 11, 13, 15, 16, 17}) {
    if (std::abs(time_modes[mode] / rate - 1) < tolerance) return {mode, time_modes[mode]};
  }
  constexpr std::int32_t custom_mode = 14;
  return {custom_mode, rate};
}

void add_header(Element& file) {
  const std::string creator = fmt::format("Ossa {}", version());
  Element& header = file.add("FBXHeaderExtension");
  header.add("FBXHeaderVersion", 1003);
  header.add("FBXVersion", written_version);
  header.add("EncryptionType", 0);
  Element& stamp = header.add("CreationTimeStamp");
  for (const auto& [name, value] : {std::pair{"Version", 1000},
                                    {"Year", 1970},
                                    {"Month", 1},
                                    {"Day", 1},
                                    {"Hour", 10},
                                    {"Minute", 0},
                                    {"Second", 0},
                                    {"Millisecond", 0}}) {
    stamp.add(name, value);
  }
  header.add("Creator", creator);
  Element& info =
      header.add("SceneInfo", std::string_view("GlobalInfo\0\1SceneInfo", 21), "UserData");
  info.add("Type", "UserData");
  info.add("Version", 100);
  PropertyList about(info);
  about.text("Original|ApplicationName", "Ossa");
  about.text("Original|ApplicationVersion", version());

  file.add("FileId", Raw{file_id});
  file.add("CreationTime", creation_time);
  file.add("Creator", creator);
}

void add_settings(Element& file, const FrameRate& rate) {
  Element& settings = file.add("GlobalSettings");
  settings.add("Version", 1000);
  PropertyList properties(settings);
  for (const auto& [name, axis] :
       {std::pair{"UpAxis", 1}, {"FrontAxis", 2}, {"CoordAxis", 0}, {"OriginalUpAxis", 1}}) {
    properties.integer(name, axis);
    properties.integer(fmt::format("{}Sign", name), 1);
  }
  properties.real("UnitScaleFactor", 100 / units_per_metre);
  properties.real("OriginalUnitScaleFactor", 100 / units_per_metre);
  properties.choice("TimeMode", rate.time_mode);
  properties.real("CustomFrameRate", rate.per_second);
}

void add_contents_lists(Element& file, Graph& graph) {
  Element& documents = file.add("Documents");
  documents.add("Count", 1);
  documents.add("Document", ++graph.last_id, "Scene", "Scene").add("RootNode", root_id);
  file.add("References");

  graph.count_by_type["GlobalSettings"] = 1;
  std::int32_t total = 0;
  for (const auto& [type, count] : graph.count_by_type) total += count;
  Element& definitions = file.add("Definitions");
  definitions.add("Version", 100);
  definitions.add("Count", total);
  for (const auto& [type, count] : graph.count_by_type) {
    definitions.add("ObjectType", type).add("Count", count);
  }
}

template <class Parts>
bool any_carries(const Parts& parts) {
  return std::ranges::any_of(parts, [](const auto& part) { return !part.carried.json.empty(); });
}

/// What no step has a place for.
void note_losses(Writing& writing) {
  const Scene& scene = writing.scene;
  writing.lose(scene.declared_roles.has_value(), "the humanoid map");
  writing.lose(!scene.carried.json.empty() || any_carries(scene.nodes) ||
                   any_carries(scene.meshes) || any_carries(scene.skins) ||
                   any_carries(scene.materials) || any_carries(scene.clips),
               "glTF extras and extensions");
  writing.lose(!scene.patches.empty(), "patches");
  writing.lose(!scene.templates.empty(), "body templates");
  for (const std::vector<ObjectId>& channels : writing.channels) {
    writing.lose(channels.empty(), "morphs that shape no mesh");
  }
  for (const Clip& clip : scene.clips) {
    writing.lose(!clip.carried_channels.empty(), "animation of anything but nodes and morphs");
    writing.lose(!clip.contacts.empty(), "contacts");
    writing.lose(!clip.events.empty(), "events");
    writing.lose(clip.loop, "loop flags");
    writing.lose(clip.ground_velocity != Vec3(0), "the ground speed of in-place clips");
  }
}

}  // namespace
}  // namespace fbx

std::vector<OutputFile> write_fbx(const Scene& scene, const Path& path, const WriteOptions&,
                                  Warnings& warnings) {
  using namespace fbx;
  const FrameRate rate = choose_frame_rate(scene);
  Writing writing{scene};
  write_models(writing);
  write_materials(writing, path, warnings);
  write_meshes(writing);
  Element takes = write_takes(writing, rate.per_second);
  note_losses(writing);
  if (!writing.lost.empty()) {
    warn(warnings, "FBX cannot hold {}",
         join(std::vector(writing.lost.begin(), writing.lost.end()), "; "));
  }

  Element file("");
  add_header(file);
  add_settings(file, rate);
  add_contents_lists(file, writing.graph);
  file.adopt(std::move(writing.graph.objects));
  file.adopt(std::move(writing.graph.connections));
  file.adopt(std::move(takes));
  return {{path, file.encode_file()}};
}

}  // namespace ossa

#include "ossa/perform/library/library.h"

#include "ossa/formats/gltf/carry.h"

namespace ossa::perform {
namespace {

using gltf::Json;

/// Each animation holds its own tags, so that they survive tools that drop or reorder clips.
constexpr std::string_view tags_key = "ossaLibrary";
constexpr int tags_version = 1;

LibraryClip read_tags(const Json& tags, int clip) {
  if (const int version = tags.get("version", 0); version != tags_version) {
    fail("its tags are version {}, and this Ossa reads {}; build the library again, or update Ossa",
         version, tags_version);
  }
  const Json& origin = tags["origin"];
  LibraryClip entry{.clip = clip,
                    .intent = intent_named(tags.text("intent")),
                    .speed_m_s = tags.get("speed", 0.0f),
                    .cycles = tags.get("cycles", 0),
                    .origin = {.file = origin.text("file"),
                               .sha256 = origin.text("sha256"),
                               .clip = origin.text("clip"),
                               .range = {origin.get("start", 0.0f), origin.get("end", 0.0f)},
                               .tagged_by = origin.text("taggedBy"),
                               .copyright = origin.text("copyright")}};
  if (tags["intent"] && !entry.intent) fail("\"{}\" is no intent", tags.text("intent"));
  if (entry.intent && is_gait(*entry.intent) && (entry.cycles < 1 || !(entry.speed_m_s > 0))) {
    fail("a {} needs a speed and a count of cycles; build the library again", tags.text("intent"));
  }
  return entry;
}

Json tags_of(const LibraryClip& entry) {
  const ClipOrigin& from = entry.origin;
  Json origin = gltf::object({{"file", from.file},
                              {"sha256", from.sha256},
                              {"clip", from.clip},
                              {"start", from.range.start_s},
                              {"end", from.range.end_s}});
  origin.set_unless("taggedBy", from.tagged_by, std::string());
  origin.set_unless("copyright", from.copyright, std::string());
  Json tags = gltf::object({{"version", tags_version}});
  if (entry.intent) tags.set("intent", intent_name(*entry.intent));
  tags.set("speed", entry.speed_m_s);
  tags.set_unless("cycles", entry.cycles, 0);
  tags.set("origin", std::move(origin));
  return tags;
}

}  // namespace

const LibraryClip* find_clip(const ClipLibrary& library, Intent intent) {
  const auto found = std::ranges::find(library.clips, std::optional(intent), &LibraryClip::intent);
  return found == library.clips.end() ? nullptr : &*found;
}

ClipLibrary open_library(Scene scene) {
  std::vector<LibraryClip> clips;
  for (int i = 0; i < std::ssize(scene.clips); ++i) {
    const Json carried = gltf::reopen(scene.clips[i].carried);
    if (const Json& tags = carried["extras"][tags_key]) {
      clips.push_back(with_context(fmt::format("clip \"{}\"", scene.clips[i].name),
                                   [&] { return read_tags(tags, i); }));
    }
  }
  if (clips.empty() || !scene.declared_roles) {
    fail("it is no clip library; make one with: ossa library build DIR -o LIB.glb");
  }
  return {std::move(scene), std::move(clips)};
}

Scene pack_library(ClipLibrary library) {
  // The order of the clips is their order of preference.
  const std::vector<Clip> clips = std::exchange(library.scene.clips, {});
  for (const LibraryClip& entry : library.clips) {
    Clip& clip = library.scene.clips.emplace_back(clips[entry.clip]);
    Json carried = gltf::reopen(clip.carried);
    carried.at("extras").set(tags_key, tags_of(entry));
    gltf::recarry(clip.carried, std::move(carried), library.scene.nodes.size());
  }
  return std::move(library.scene);
}

}  // namespace ossa::perform

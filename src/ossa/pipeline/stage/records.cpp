#include "ossa/pipeline/stage/records.h"

#include <nlohmann/json.hpp>

namespace ossa {
namespace {

using Json = nlohmann::ordered_json;
using namespace perform;

constexpr int records_version = 1;
constexpr std::string_view package_format = "ossa-package";

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

double rounded(float value) { return std::round(value * 1e6) / 1e6; }

Json asset_json(const SceneAsset& asset) {
  const std::u8string path = asset.path.generic_u8string();
  return {{"path", std::string(path.begin(), path.end())},
          {"kind", asset.kind},
          {"sha256", asset.sha256},
          {"bytes", asset.bytes},
          {"licence", asset.licence},
          {"author", asset.author},
          {"source", asset.source}};
}

Json decision_json(const Recording& recording, std::size_t index) {
  const RecordedFrame& frame = recording.frames[index];
  const Decision& decision = frame.decision;
  const ChosenClip& clip = recording.repertoire->clip_for(decision.playing);
  const Vec3 at = frame.placement.translation;
  return {{"version", records_version},
          {"frame", index},
          {"time", rounded(recording.time_of(index))},
          {"character", recording.name},
          {"intent", intent_name(decision.intent)},
          {"clip", clip.name},
          {"source", clip_source_name(clip.source)},
          {"map_coverage", rounded(clip.coverage)},
          {"overlay", decision.overlay ? Json(intent_name(*decision.overlay)) : Json()},
          {"joints_moved", frame.change.joints_moved},
          {"max_rotation_deg", rounded(degrees(frame.change.rotation_rad))},
          {"max_translation_m", rounded(frame.change.translation_m)},
          {"root_travel_m", rounded(frame.change.root_travel_m)},
          {"reached_skin", frame.change.reached_skin},
          {"position", {rounded(at.x), rounded(at.y), rounded(at.z)}},
          {"speed_m_s", rounded(decision.speed_m_s)},
          {"walk_weight", rounded(decision.walk_weight)},
          {"run_weight", rounded(decision.run_weight)},
          {"planted", {decision.planted[0], decision.planted[1]}},
          {"speaking", frame.speaking},
          {"listening", frame.listening},
          {"mouth_open", rounded(openness(frame.mouth))}};
}

}  // namespace

std::string perform_json(const PerformReport& report) {
  Json json{{"duration", rounded(report.duration_s)},
            {"fps", rounded(report.fps)},
            {"frames", report.frames},
            {"cast", Json::array()},
            {"assets", Json::array()}};
  for (const auto& [name, repertoire] : report.cast) {
    Json clips;
    for (const Intent intent : all_intents) {
      const ChosenClip& clip = repertoire->clip_for(intent);
      clips[std::string(intent_name(intent))] = {{"clip", clip.name},
                                                 {"source", clip_source_name(clip.source)},
                                                 {"map_coverage", rounded(clip.coverage)},
                                                 {"duration", rounded(clip.duration_s)},
                                                 {"speed_m_s", rounded(clip.speed_m_s)}};
    }
    json["cast"].push_back(
        {{"name", name},
         {"mouth", mouth_driver_names[static_cast<int>(repertoire->face.driver)]},
         {"clips", clips}});
  }
  for (const SceneAsset& asset : report.assets) {
    json["assets"].emplace_back(asset_json(asset))["pinned"] = asset.is_pinned;
  }
  return dump(json);
}

std::string staging::decisions_jsonl(std::span<const Recording> recordings) {
  std::string text;
  for (std::size_t f = 0; f < recordings.front().frames.size(); ++f) {
    for (const Recording& recording : recordings) text += dump(decision_json(recording, f)) + '\n';
  }
  return text;
}

std::string staging::manifest_json(std::span<const SceneAsset> files) {
  Json json{{"format", package_format},
            {"version", records_version},
            {"scene", to_string(files.front().path)}};
  for (const SceneAsset& file : files) json["files"].push_back(asset_json(file));
  return dump(json, 2) + '\n';
}

std::vector<SceneAsset> staging::parse_manifest(std::string_view text, const Path& scene) {
  if (text.find(package_format) == std::string_view::npos) return {};
  std::vector<SceneAsset> files;
  try {
    const Json json = Json::parse(text);
    if (json.at("scene").get<std::string>() != to_string(scene.filename())) return {};
    if (json.at("version").get<int>() > records_version) fail("it is of a later Ossa; upgrade");
    for (const Json& file : json.at("files")) {
      const auto field = [&](const char* key) { return file.at(key).get<std::string>(); };
      if (field("kind") == "scene") continue;
      files.push_back({.path = scene.parent_path() / to_path(field("path")),
                       .sha256 = field("sha256"),
                       .licence = field("licence"),
                       .author = field("author"),
                       .source = field("source")});
    }
  } catch (const Json::exception&) {
    fail("the package's manifest is damaged; unpack it again, or remove it to go without hashes");
  }
  return files;
}

}  // namespace ossa

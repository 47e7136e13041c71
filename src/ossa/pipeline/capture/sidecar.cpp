#include "ossa/pipeline/capture/sidecar.h"

#include <nlohmann/json.hpp>

#include "ossa/runtime/sample.h"
#include "ossa/runtime/world.h"

namespace ossa {
namespace {

using Json = nlohmann::ordered_json;

constexpr int sidecar_version = 1;

/// Without the digits that a float gains by becoming a double.
double rounded(float value, double steps = 1e6) { return std::round(value * steps) / steps + 0.0; }

Json to_json(Vec3 v) { return {rounded(v.x), rounded(v.y), rounded(v.z)}; }

Json to_json(const mocap::Doubt& span) {
  return {{"start_s", rounded(span.time.start_s, 1e3)},
          {"end_s", rounded(span.time.end_s, 1e3)},
          {"reason", span.reason}};
}

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json views_of(const CaptureReport& take) {
  Json views = Json::array();
  for (std::size_t i = 0; i < take.views.size(); ++i) {
    Json& view = views.emplace_back(Json{{"source", take.views[i].source}});
    if (i < take.capture.offsets_s.size()) view["offset_s"] = rounded(take.capture.offsets_s[i]);
    if (i >= take.capture.cameras.size() || take.views[i].depth == mocap::Depth::world) continue;
    view["size"] = {take.views[i].width, take.views[i].height};
    view["focal_px"] = rounded(take.capture.cameras[i].focal.x, 10);
    view["calibrated"] = take.views[i].calibration.has_value();
  }
  return views;
}

Json summary_of(const CaptureReport& take) {
  const mocap::Capture& capture = take.capture;
  const Clip& clip = take.performer.clips.front();
  std::vector<std::string> models;
  for (const mocap::View& view : take.views) {
    for (const std::string& model : view.models) {
      if (std::ranges::count(models, model) == 0) models.push_back(model);
    }
  }
  Json doubts = Json::array(), faults = Json::array();
  for (const mocap::Doubt& doubt : capture.doubts) doubts.push_back(to_json(doubt));
  for (const FilmingFault& fault : take.faults) {
    faults.emplace_back(to_json(fault.span))["source"] = fault.source;
  }
  return {{"name", take.name},
          {"fps", rounded(capture.fps, 1e3)},
          {"frames", capture.frames.size()},
          {"duration_s", rounded(time_range(clip).duration_s())},
          {"start_s", rounded(take.views.front().start_s + capture.start_s)},
          {"height_m", rounded(capture.height_m, 1e3)},
          {"units", "m"},
          {"axes", {{"up", "+Y"}, {"forward", "+Z"}, {"handedness", "right"}}},
          {"root_space", capture.in_world ? "world" : "camera"},
          {"travel", root_space_name(clip.root_space)},
          {"ground_velocity", to_json(clip.ground_velocity)},
          {"models", models},
          {"views", views_of(take)},
          {"doubts", doubts},
          {"filming_faults", faults}};
}

Json contacts_of(const Clip& clip, std::size_t frames, float fps) {
  Json contacts;
  for (const Role foot : {Role::left_foot, Role::right_foot}) {
    std::vector<bool> planted(frames);
    for (const Contact& contact : clip.contacts) {
      if (contact.role != foot) continue;
      const std::size_t end = std::min<std::size_t>(std::lround(contact.end_s * fps) + 1, frames);
      for (std::size_t i = std::lround(contact.start_s * fps); i < end; ++i) planted[i] = true;
    }
    contacts[foot == Role::left_foot ? "left_foot" : "right_foot"] = planted;
  }
  return contacts;
}

}  // namespace

std::string take_json(const CaptureReport& take) { return text_of(summary_of(take)); }

std::string encode_sidecar(const CaptureReport& take) {
  const Scene& scene = take.performer;
  const mocap::Capture& capture = take.capture;
  Json head{{"version", sidecar_version}};
  head.update(summary_of(take));
  std::vector<NodeIndex> joints;
  for (NodeIndex node = 0; node < std::ssize(scene.nodes); ++node) {
    if (scene.nodes[node].kind != NodeKind::joint) continue;
    joints.push_back(node);
    head["joints"].push_back(scene.nodes[node].name);
  }
  for (const mocap::CapturedFrame& frame : capture.frames) {
    head["confidence"].push_back(rounded(frame.confidence, 1e3));
  }
  head["contacts"] = contacts_of(scene.clips.front(), capture.frames.size(), capture.fps);

  // A member a line, and a frame a line; the positions never become a tree, which would be large.
  std::string text = "{\n";
  for (const auto& [key, value] : head.items()) {
    text += fmt::format("\"{}\": {},\n", key, text_of(value));
  }
  text += "\"positions\": [";
  const CompiledClip clip(scene, scene.clips.front());
  const std::vector<NodeIndex> parents = parents_of(scene);
  std::vector<Transform> pose(parents.size());
  for (std::size_t frame = 0; frame < capture.frames.size(); ++frame) {
    sample_pose(clip, frame / capture.fps, pose);
    local_to_world(parents, pose, std::span(pose));
    text += frame == 0 ? "\n[" : ",\n[";
    for (const NodeIndex joint : joints) {
      const Vec3 at = pose[joint].translation;
      fmt::format_to(std::back_inserter(text), "[{:.6f},{:.6f},{:.6f}],", at.x, at.y, at.z);
    }
    text.back() = ']';
  }
  return text += "]\n}\n";
}

}  // namespace ossa

#include "ossa/pipeline/check_json.h"

#include <nlohmann/json.hpp>

#include "ossa/base/error.h"
#include "ossa/base/text.h"

namespace ossa {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t most_places = 20;
constexpr int newest_report = 1;

/// Six digits, so that 0.4f does not print as 0.4000000059604645.
Json number(float x) {
  return std::isfinite(x) ? Json::parse(fmt::format("{:.6g}", x + 0.0f)) : Json();
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json place_json(const Place& place) {
  Json position;
  for (int axis = 0; place.position && axis < 3; ++axis) {
    position.push_back(number((*place.position)[axis]));
  }
  Json json{{"what", place.what},
            {"kind", place.kind},
            {"status", status_name(place.status)},
            {"value", number(place.value)},
            {"limit", number(place.limit)},
            {"unit", place.unit},
            {"clip", place.time_s ? Json(place.clip) : Json()},
            {"time", place.time_s ? number(*place.time_s) : Json()},
            {"joint", text_or_null(place.joint)},
            {"position", position},
            {"cause", place.status >= Status::warn ? text_or_null(place.cause) : Json()}};
  if (!place.item.empty()) {
    json.update(
        {{"item", place.item}, {"morph", place.morph}, {"region", text_or_null(place.region)}});
  }
  return json;
}

Json clip_json(const CheckResult& result, const ClipResult& clip) {
  std::map<std::string, float> worst;
  for (const Place& place : result.places) {
    if (place.clip_index != clip.clip_index) continue;
    worst[place.kind] = std::max(worst[place.kind], place.value);
  }
  Json json{{"clip", clip.clip},
            {"status", status_name(clip.status)},
            {"value", number(clip.value)},
            {"frames", clip.frames},
            {"measures", Json::object()}};
  for (const auto& [kind, value] : worst) json["measures"][kind] = number(value);
  if (!clip.note.empty()) json["note"] = clip.note;
  return json;
}

Json result_json(const CheckResult& result, bool strict) {
  Json places = Json::array(), clips = Json::array();
  // A check that passes still says where it came nearest to failing.
  const std::size_t count = std::clamp<std::size_t>(faults_of(result).size(), 1, most_places);
  for (std::size_t i = 0; i < std::min(count, result.places.size()); ++i) {
    places.push_back(place_json(result.places[i]));
  }
  for (const ClipResult& clip : result.clips) clips.push_back(clip_json(result, clip));
  Json json{{"name", result.name},
            {"status", status_name(result.status)},
            {"pass", result.status != Status::unchecked && !is_failure(result.status, strict)},
            {"value", number(result.value)},
            {"limit", number(result.limit)},
            {"unit", result.unit},
            {"samples", result.samples},
            {"summary", result.summary},
            {"cause", text_or_null(result.cause)},
            {"remedy", result.remedy},
            {"faults", faults_of(result).size()},
            {"places", places},
            {"clips", clips}};
  for (const ResultPart& part : result.parts) json["by_" + part.by][part.name] = number(part.value);
  return json;
}

std::vector<BaselineValue> baseline_values(const Json& report) {
  if (const int version = report.value("version", newest_report); version > newest_report) {
    fail("version {} is not one that this Ossa reads; check the trusted rig again", version);
  }
  std::vector<BaselineValue> values;
  for (const Json& check : report.at("checks")) {
    for (const Json& clip : check.at("clips")) {
      for (const auto& [kind, value] : clip.at("measures").items()) {
        if (value.is_null()) continue;
        values.push_back({check.at("name").get<std::string>(), clip.at("clip").get<std::string>(),
                          kind, value.get<float>()});
      }
    }
  }
  return values;
}

}  // namespace

std::string checks_json(std::span<const CheckResult> results, bool strict) {
  Json checks = Json::array();
  for (const CheckResult& result : results) checks.push_back(result_json(result, strict));
  const Status worst = worst_status(results);
  return Json{{"verdict", status_name(is_failure(worst, strict) ? Status::fail : worst)},
              {"checks", checks}}
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::vector<BaselineValue> parse_baseline(std::string_view json) {
  constexpr std::string_view remedy = "give what `ossa check --json` printed for a trusted rig";
  constexpr int deepest = 32;
  const auto shallow = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > deepest) fail("it is nested too deeply for a report; {}", remedy);
    return true;
  };
  try {
    return baseline_values(Json::parse(decode_text(json), shallow));
  } catch (const Json::parse_error& error) {
    fail("byte {}: not valid JSON; {}", error.byte, remedy);
  } catch (const Json::exception&) {
    fail("it is not a report of checks; {}", remedy);
  }
}

}  // namespace ossa

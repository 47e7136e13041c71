#include "ossa/base/text.h"
#include "ossa/mocap/io/json.h"
#include "ossa/mocap/io/names.h"
#include "ossa/mocap/io/timing.h"
#include "ossa/mocap/io/trc.h"

namespace ossa::mocap {
namespace {

template <std::size_t count>
std::array<float, count> numbers_of(const Json& list) {
  if (!list.is_array() || list.size() != count) fail("expected a list of {} numbers", count);
  std::array<float, count> numbers{};
  std::ranges::transform(list, numbers.begin(), number_of);
  return numbers;
}

template <std::size_t count>
std::array<float, count> numbers_at(const Json& object, const char* key) {
  const Json& list = member(object, key);
  return with_context(key, [&] { return numbers_of<count>(list); });
}

Vec2 pair_at(const Json& object, const char* key) {
  const auto [x, y] = numbers_at<2>(object, key);
  return {x, y};
}

float confidence_of(const Json& object) {
  return object.contains("confidence") ? std::clamp(number_of(object["confidence"]), 0.0f, 1.0f)
                                       : 1;
}

Landmark landmark_of(const Json& row, Depth depth) {
  if (row.is_null()) return {};
  Landmark mark;
  if (depth == Depth::none) {
    const auto [u, v, confidence] = numbers_of<3>(row);
    mark = {{u, v}, {}, confidence};
  } else if (depth == Depth::world) {
    const auto [x, y, z, confidence] = numbers_of<4>(row);
    mark = {{}, {x, y, z}, confidence};
  } else {
    const auto [u, v, x, y, z, confidence] = numbers_of<6>(row);
    mark = {{u, v}, {x, y, z}, confidence};
  }
  mark.confidence = std::clamp(mark.confidence, 0.0f, 1.0f);
  return mark;
}

const Json& rows_of(const Json& object, std::size_t count) {
  const Json& rows = list_member(object, "marks");
  if (rows.size() != count) fail("there are {} marks, but there should be {}", rows.size(), count);
  return rows;
}

HandSighting hand_of(const Json& object, Depth depth) {
  HandSighting hand{.confidence = confidence_of(object)};
  std::ranges::transform(rows_of(object, hand_mark_count), hand.marks.begin(),
                         [&](const Json& row) { return landmark_of(row, depth); });
  return hand;
}

Sighting sighting_of(const Json& frame, std::span<const std::optional<Mark>> marks, Depth depth) {
  Sighting seen;
  if (frame.is_null()) return seen;
  if (!frame.is_object()) fail("expected an object or null");
  if (frame.contains("camera_shift")) seen.camera_shift = pair_at(frame, "camera_shift");
  if (!frame.contains("marks")) return seen;
  seen.confidence = confidence_of(frame);
  const Json& rows = rows_of(frame, marks.size());
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (const std::optional<Mark> mark = marks[i]) seen[*mark] = landmark_of(rows[i], depth);
  }
  for (std::size_t side = 0; side < hand_keys.size(); ++side) {
    const char* key = hand_keys[side];
    if (!frame.contains(key) || frame[key].is_null()) continue;
    seen.hands[side] = with_context(key, [&] { return hand_of(frame[key], depth); });
  }
  return seen;
}

Calibration calibration_of(const Json& camera) {
  const auto [x, y, z, w] = numbers_at<4>(camera, "rotation");
  const auto [tx, ty, tz] = numbers_at<3>(camera, "translation");
  const Calibration known{pair_at(camera, "focal"),
                          pair_at(camera, "centre"),
                          numbers_at<5>(camera, "distortion"),
                          {{tx, ty, tz}, quat_xyzw(x, y, z, w)}};
  if (known.focal.x < 1 || known.focal.y < 1) fail("\"focal\" must be in pixels");
  if (std::abs(length(known.from_world.rotation) - 1) > 1e-3f) {
    fail("\"rotation\" must be a unit quaternion");
  }
  return known;
}

std::string text_of(const Json& value) {
  if (!value.is_string()) fail("expected text, but found {}", value.type_name());
  return value.get<std::string>();
}

View header_of(const Json& object) {
  View view{.fps = number_of(member(object, "fps"))};
  require_frame_rate(view.fps);
  const std::string depth = text_of(member(object, "depth"));
  const auto* known = std::ranges::find(depth_names, depth);
  if (known == depth_names.end()) fail("\"depth\" must be none, relative or world");
  view.depth = static_cast<Depth>(known - depth_names.begin());
  if (view.depth != Depth::world) {
    view.width = static_cast<int>(number_of(member(object, "width")));
    view.height = static_cast<int>(number_of(member(object, "height")));
    if (view.width < 1 || view.height < 1) fail("\"width\" and \"height\" must be positive");
  }
  if (object.contains("source")) view.source = text_of(object["source"]);
  if (object.contains("start_s")) view.start_s = number_of(object["start_s"]);
  if (object.contains("offset_s")) view.offset_s = number_of(object["offset_s"]);
  if (object.contains("camera")) {
    view.calibration = with_context("camera", [&] { return calibration_of(object["camera"]); });
  }
  if (object.contains("models")) {
    std::ranges::transform(list_member(object, "models"), std::back_inserter(view.models), text_of);
  }
  return view;
}

View view_of(const Json& object, Warnings& warnings) {
  View view = header_of(object);
  std::vector<std::optional<Mark>> marks;
  std::vector<std::string> unknown;
  for (const Json& name : list_member(object, "names")) {
    if (!marks.emplace_back(mark_named(text_of(name)))) unknown.push_back(text_of(name));
  }
  if (!unknown.empty()) warn(warnings, "these marks are not used: {}", join(unknown));
  const Json& frames = list_member(object, "frames");
  require_frame_count(frames.size());
  for (const Json& frame : frames) {
    view.frames.push_back(with_context(fmt::format("frame {}", view.frames.size()),
                                       [&] { return sighting_of(frame, marks, view.depth); }));
  }
  return view;
}

std::vector<View> views_of(const Json& document, Warnings& warnings) {
  if (const float version = number_of(member(document, "version"));
      version != landmark_file_version) {
    fail("version {} is not one that this Ossa reads; the newest is {}", version,
         landmark_file_version);
  }
  std::vector<View> views;
  for (const Json& object : list_member(document, "views")) {
    views.push_back(with_context(fmt::format("view {}", views.size() + 1),
                                 [&] { return view_of(object, warnings); }));
  }
  if (views.empty()) fail("there are no views");
  return views;
}

Json parse_json(std::string_view text) try {
  constexpr int deepest = 128;
  int depth = 0;
  // Brackets inside text count too, but pair off there in any real file.
  for (const char c : text) {
    depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
    depth = std::max(depth, 0);
    if (depth > deepest) fail("its lists are nested too deeply");
  }
  return Json::parse(text);
} catch (const Json::exception& error) {
  const std::string_view what = error.what();
  fail("it is neither TRC nor valid JSON: {}", printable(what.substr(what.find(']') + 2, 200)));
}

}  // namespace

std::vector<View> decode_landmarks(std::string_view bytes, const LandmarkHints& hints,
                                   Warnings& warnings) {
  const std::string text = decode_text(bytes);
  if (trim(text).empty()) fail("the file is empty");
  if (is_trc(text)) return {trc_view(text, hints, warnings)};
  const Json document = parse_json(text);
  if (document.is_array() || document.contains("annotations")) {
    return {coco_view(document, hints, warnings)};
  }
  if (!document.contains("views")) {
    fail("it has neither Ossa's \"views\" nor COCO's \"annotations\"; see docs/landmarks.md");
  }
  return views_of(document, warnings);
}

std::vector<View> read_landmarks(const Path& path, const LandmarkHints& hints, Warnings& warnings) {
  Warnings own;
  std::vector<View> views =
      with_context(to_string(path), [&] { return decode_landmarks(read_file(path), hints, own); });
  add_warnings(warnings, to_string(path), own);
  for (View& view : views) {
    if (view.source.empty()) view.source = to_string(path.filename());
  }
  return views;
}

std::vector<View> read_landmarks(const Path& path) {
  Warnings ignored;
  return read_landmarks(path, {}, ignored);
}

}  // namespace ossa::mocap

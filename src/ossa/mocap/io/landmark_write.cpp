#include <fmt/ranges.h>

#include "ossa/mocap/io/json.h"
#include "ossa/mocap/io/names.h"

// Printed piece by piece, since a tree of a long take's numbers would dwarf the take itself.

namespace ossa::mocap {
namespace {

template <class... Args>
void append(std::string& out, fmt::format_string<Args...> text, Args&&... args) {
  fmt::format_to(std::back_inserter(out), text, std::forward<Args>(args)...);
}

std::string quoted_json(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void print_marks(std::string& out, float confidence, std::span<const Landmark> marks, Depth depth) {
  append(out, R"("confidence":{},"marks":[)", confidence);
  for (const auto& [pixel, point, sureness] : marks) {
    out += '[';
    if (depth != Depth::world) append(out, "{},{},", pixel.x, pixel.y);
    if (depth != Depth::none) append(out, "{},{},{},", point.x, point.y, point.z);
    append(out, "{}],", sureness);
  }
  out.back() = ']';
}

void print_frame(std::string& out, const Sighting& seen, Depth depth) {
  append(out, R"({{"camera_shift":[{},{}])", seen.camera_shift.x, seen.camera_shift.y);
  if (seen.confidence > 0) {
    print_marks(out += ',', seen.confidence, seen.marks, depth);
    for (std::size_t side = 0; side < hand_keys.size(); ++side) {
      if (const std::optional<HandSighting>& hand = seen.hands[side]) {
        append(out, R"(,"{}":{{)", hand_keys[side]);
        print_marks(out, hand->confidence, hand->marks, depth);
        out += '}';
      }
    }
  }
  out += '}';
}

void print_camera(std::string& out, const Calibration& camera) {
  const Quat q = camera.from_world.rotation;
  const Vec3 t = camera.from_world.translation;
  append(out, R"("camera":{{"focal":[{},{}],"centre":[{},{}],"distortion":[{}],)", camera.focal.x,
         camera.focal.y, camera.centre.x, camera.centre.y, fmt::join(camera.distortion, ","));
  append(out, R"("rotation":[{},{},{},{}],"translation":[{},{},{}]}},)", q.x, q.y, q.z, q.w, t.x,
         t.y, t.z);
}

void print_view(std::string& out, const View& view) {
  append(out, R"({{"source":{},"width":{},"height":{},"fps":{},"start_s":{},"depth":"{}",)",
         quoted_json(view.source), view.width, view.height, view.fps, view.start_s,
         depth_names[static_cast<int>(view.depth)]);
  if (view.offset_s) append(out, R"("offset_s":{},)", *view.offset_s);
  if (view.calibration) print_camera(out, *view.calibration);
  append(out, "\n\"models\":{},\n\"names\":[", quoted_json(view.models));
  for (int i = 0; i < mark_count; ++i) append(out, "\"{}\",", mark_name(static_cast<Mark>(i)));
  out.back() = ']';
  out += ",\n\"frames\":[";
  for (const Sighting& seen : view.frames) {
    print_frame(out += &seen == view.frames.data() ? "\n" : ",\n", seen, view.depth);
  }
  out += "]}";
}

/// Adding zero turns -0, which JSON would not bring back, into 0.
template <class T>
void round_to(T& value, float steps) {
  value = glm::round(value * steps) / steps + 0.0f;
}

void round_marks(float& confidence, std::span<Landmark> marks) {
  round_to(confidence, 1000);
  for (Landmark& mark : marks) {
    round_to(mark.pixel, 100);
    round_to(mark.point, 10'000);
    round_to(mark.confidence, 1000);
  }
}

}  // namespace

std::string encode_landmarks(std::span<const View> views) {
  std::string out = fmt::format(R"({{"version":{},"views":[)", landmark_file_version);
  for (const View& view : views) print_view(out += &view == views.data() ? "\n" : ",\n", view);
  return out += "]}\n";
}

void write_landmarks(const Path& path, std::span<const View> views) {
  write_file(path, encode_landmarks(views));
}

void round_landmarks(View& view) {
  for (Sighting& seen : view.frames) {
    round_marks(seen.confidence, seen.marks);
    round_to(seen.camera_shift, 100);
    for (std::optional<HandSighting>& hand : seen.hands) {
      if (hand) round_marks(hand->confidence, hand->marks);
    }
    if (seen.confidence == 0) seen = {.camera_shift = seen.camera_shift};
  }
}

}  // namespace ossa::mocap

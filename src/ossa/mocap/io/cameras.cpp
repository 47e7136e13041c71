#include "ossa/mocap/io/cameras.h"

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/base/settings.h"
#include "ossa/base/split.h"
#include "ossa/mocap/io/names.h"

namespace ossa::mocap {
namespace {

const Setting* find_key(const SettingsTable& table, std::string_view key) {
  const auto found =
      std::ranges::find(table.settings, key, [](const Setting& it) { return lower_case(it.key); });
  return found == table.settings.end() ? nullptr : &*found;
}

std::vector<float> numbers_at(const SettingsTable& table, std::string_view key, std::size_t least,
                              std::size_t most) {
  constexpr float largest = 1e6f;
  const Setting* setting = find_key(table, key);
  if (setting == nullptr) fail("line {}: [{}] has no \"{}\"", table.line, table.name, key);
  return with_context(fmt::format("line {}: {}", setting->line, key), [&] {
    std::vector<float> numbers;
    for (const std::string_view item : split_list(setting->value)) {
      numbers.push_back(parse_number(item, -largest, largest));
    }
    if (numbers.size() < least || numbers.size() > most) {
      fail("expected {}{} numbers, but there are {}", least < most ? "at most " : "", most,
           numbers.size());
    }
    return numbers;
  });
}

Vec3 vector_at(const SettingsTable& table, std::string_view key) {
  const std::vector<float> xyz = numbers_at(table, key, 3, 3);
  return {xyz[0], xyz[1], xyz[2]};
}

NamedCamera camera_of(const SettingsTable& table) {
  if (const Setting* it = find_key(table, "fisheye"); it != nullptr && it->value == "true") {
    fail("line {}: fisheye lenses are not supported; undistort the video first", it->line);
  }
  const std::vector<float> size = numbers_at(table, "size", 2, 2);
  const std::vector<float> k = numbers_at(table, "matrix", 9, 9);
  if (std::min({size[0], size[1], k[0], k[4]}) < 1 || k[8] != 1 || k[6] != 0 || k[7] != 0) {
    fail("line {}: [{}] needs a size in pixels, and a matrix [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]",
         table.line, table.name);
  }
  const Setting* name = find_key(table, "name");
  // OpenCV puts pixel centres on whole numbers.
  NamedCamera camera{name != nullptr ? name->value : table.name,
                     {size[0], size[1]},
                     {.focal = {k[0], k[4]},
                      .centre = Vec2(k[2], k[5]) + 0.5f,
                      .from_world = {vector_at(table, "translation"),
                                     from_rotation_vector(vector_at(table, "rotation"))}}};
  if (find_key(table, "distortions") != nullptr) {
    std::array<float, 5>& distortion = camera.calibration.distortion;
    std::ranges::copy(numbers_at(table, "distortions", 1, distortion.size()), distortion.begin());
  }
  return camera;
}

/// Anipose leaves lengths in the unit of its board, which is mostly millimetres.
void make_metres(std::span<NamedCamera> cameras) {
  constexpr float furthest_m = 100;
  const auto is_far = [](const NamedCamera& it) {
    return length(it.calibration.from_world.translation) > furthest_m;
  };
  if (std::ranges::none_of(cameras, is_far)) return;
  for (NamedCamera& camera : cameras) camera.calibration.from_world.translation /= 1000;
}

/// "Cam_02" gives "cam#2#", so that it is in "cam2" but not in "cam21".
std::string comparable(std::string_view name) {
  std::string text;
  bool in_number = false;
  for (const unsigned char c : lower_case(name) + ' ') {
    const bool is_digit = std::isdigit(c) != 0;
    if (is_digit != in_number) text += '#';
    in_number = is_digit;
    if (c != '0' || text.back() != '#') text += bare_name(std::string(1, static_cast<char>(c)));
  }
  return text;
}

const NamedCamera* camera_named_in(std::span<const NamedCamera> cameras, const View& view) {
  const std::string stem = comparable(to_string(to_path(view.source).stem()));
  const NamedCamera* best = nullptr;
  for (const NamedCamera& camera : cameras) {
    const std::string name = comparable(camera.name);
    // A lone letter, as in "A", is in too many words.
    const bool matches = name.size() > 1 ? stem.find(name) != stem.npos : stem.ends_with(name);
    if (matches && (best == nullptr || camera.name.size() > best->name.size())) best = &camera;
  }
  return best;
}

Calibration fitted_to(const NamedCamera& camera, const View& view) {
  constexpr float padding = 16;  // Encoders round sides up to whole blocks, at the far edges.
  const Vec2 size(view.width, view.height);
  if (size == Vec2(0)) fail("{} states no size in pixels, so no camera fits it", view.source);
  Calibration fitted = camera.calibration;
  if (all(lessThan(abs(size - camera.size), Vec2(padding)))) return fitted;
  const float scale = std::max(size.x, size.y) / std::max(camera.size.x, camera.size.y);
  if (!all(lessThan(abs(size / scale - camera.size), Vec2(padding)))) {
    fail("camera \"{}\" was calibrated at {} by {}, but {} is {} by {}, which is another shape",
         camera.name, camera.size.x, camera.size.y, view.source, view.width, view.height);
  }
  fitted.focal *= scale;
  fitted.centre *= scale;
  return fitted;
}

}  // namespace

std::vector<NamedCamera> decode_cameras(std::string_view bytes) {
  std::vector<NamedCamera> cameras;
  for (const SettingsTable& table : parse_settings(bytes, 1)) {
    if (!table.name.empty() && lower_case(table.name) != "metadata") {
      cameras.push_back(camera_of(table));
    }
  }
  if (cameras.empty()) fail("there is no camera; give each a table, such as [cam_01]");
  make_metres(cameras);
  return cameras;
}

std::vector<NamedCamera> read_cameras(const Path& path) {
  return with_context(to_string(path), [&] { return decode_cameras(read_file(path)); });
}

void assign_cameras(std::span<const NamedCamera> cameras, std::span<View> views) {
  std::vector<const NamedCamera*> chosen;
  for (const View& view : views) chosen.push_back(camera_named_in(cameras, view));
  const auto is_settled = [&](const NamedCamera* camera) {
    return camera != nullptr && std::ranges::count(chosen, camera) == 1;
  };
  const bool by_name = std::ranges::all_of(chosen, is_settled);
  if (!by_name && cameras.size() != views.size()) {
    std::vector<std::string> names(cameras.size());
    std::ranges::transform(cameras, names.begin(), &NamedCamera::name);
    fail("cannot tell which of {} filmed {}; put the camera's name in the video's", join(names),
         views[std::ranges::find_if_not(chosen, is_settled) - chosen.begin()].source);
  }
  for (std::size_t i = 0; i < views.size(); ++i) {
    views[i].calibration = fitted_to(by_name ? *chosen[i] : cameras[i], views[i]);
  }
}

}  // namespace ossa::mocap

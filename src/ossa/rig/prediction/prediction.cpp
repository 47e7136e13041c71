#include "ossa/rig/prediction/prediction.h"

#include "ossa/base/text.h"
#include "ossa/formats/npz/npz.h"
#include "ossa/geometry/weld.h"
#include "ossa/model/pose.h"
#include "ossa/model/skin_points.h"
#include "ossa/rig/weights/bind.h"

namespace ossa {
namespace {

constexpr std::int64_t format_version = 1;
/// Networks predict a few hundred at most, and cleaning walks the solid once for each.
constexpr std::size_t max_joints = 2048;
constexpr std::string_view expected =
    "expected joints (J, 3) and parents (J,), with weights or skin (N, J), names (J,) and points "
    "or "
    "vertices (N, 3) if there are any";

using Entry = NpzArrays::value_type;

Entry* find_any(NpzArrays& arrays, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const auto found = arrays.find(key); found != arrays.end()) return &*found;
  }
  return nullptr;
}

/// `wanted` has 0 for an extent that may be anything.
void require_shape(const Entry& entry, std::initializer_list<std::size_t> wanted,
                   std::string_view meaning) {
  const auto fits = [](std::size_t extent, std::size_t it) {
    return extent > 0 && (it == 0 || it == extent);
  };
  if (!std::ranges::equal(entry.second.shape, wanted, fits)) {
    fail("array \"{}\" has the shape {}; expected {}", entry.first, shape_text(entry.second),
         meaning);
  }
}

std::vector<float> take_numbers(Entry& entry) {
  auto& values = entry.second.values;
  if (const auto* whole = std::get_if<std::vector<std::int64_t>>(&values))
    return {whole->begin(), whole->end()};
  auto* reals = std::get_if<std::vector<float>>(&values);
  if (reals == nullptr) fail("array \"{}\" is text; expected numbers", entry.first);
  const auto bad = std::ranges::find_if(*reals, [](float it) { return !(std::abs(it) < 1e18f); });
  if (bad != reals->end()) {
    const std::size_t width = entry.second.shape.size() == 2 ? entry.second.shape[1] : 1;
    fail("array \"{}\" has {} in row {}; run the model again, or mend it with numpy.nan_to_num",
         entry.first, *bad, (bad - reals->begin()) / width);
  }
  return std::move(*reals);
}

std::vector<Vec3> take_points(Entry& entry) {
  require_shape(entry, {0, 3}, "one row of x, y and z for each");
  const std::vector<float> numbers = take_numbers(entry);
  std::vector<Vec3> points(numbers.size() / 3);
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
  return points;
}

std::vector<int> take_parents(Entry& entry, std::size_t joints) {
  require_shape(entry, {joints}, fmt::format("({},): one for each joint", joints));
  std::vector<int> parents;
  for (const float parent : take_numbers(entry)) {
    if (parent < -1 || parent >= joints || parent != std::floor(parent)) {
      fail("array \"parents\" gives joint {} the parent {}; expected 0 to {}, or -1 for a root",
           parents.size(), parent, joints - 1);
    }
    parents.push_back(parent == parents.size() ? none : static_cast<int>(parent));
  }
  for (std::size_t joint = 0; joint < joints; ++joint) {
    int above = joint;
    for (std::size_t step = 0; step < joints && above != none; ++step) above = parents[above];
    if (above != none)
      fail("array \"parents\" has a cycle through joint {}; give a root the parent -1", above);
  }
  return parents;
}

void check_version(NpzArrays& arrays) {
  Entry* entry = find_any(arrays, {"version"});
  if (entry == nullptr) return;
  const std::vector<float> version = take_numbers(*entry);
  if (version.size() != 1) fail("array \"version\" must be one number");
  if (version[0] > format_version)
    fail("it is of version {}, and this Ossa reads {}; use a newer one", version[0],
         format_version);
}

[[noreturn]] void fail_missing(const NpzArrays& arrays, std::string_view key) {
  std::vector<std::string> keys;
  for (const auto& [name, array] : arrays) keys.push_back(printable(name));
  fail("there is no array \"{}\", only [{}]; {}", key, join(keys), expected);
}

NpyArray points_array(std::span<const Vec3> points) {
  std::vector<float> numbers;
  for (const Vec3 point : points) numbers.insert(numbers.end(), {point.x, point.y, point.z});
  return {{points.size(), 3}, std::move(numbers)};
}

void add_skeleton(const Scene& scene, std::span<const Mat4> world, NpzArrays& arrays) {
  const std::vector<NodeIndex> joints = joints_of(scene);
  std::vector<Vec3> places;
  std::vector<std::int64_t> parents;
  std::vector<std::string> names;
  for (const NodeIndex joint : joints) {
    NodeIndex above = scene.nodes[joint].parent;
    while (above != none && !std::ranges::binary_search(joints, above))
      above = scene.nodes[above].parent;
    places.emplace_back(world[joint][3]);
    parents.push_back(above == none ? none
                                    : std::ranges::lower_bound(joints, above) - joints.begin());
    names.push_back(scene.nodes[joint].name);
  }
  arrays["joints"] = points_array(places);
  arrays["parents"] = {{joints.size()}, std::move(parents)};
  arrays["names"] = {{joints.size()}, std::move(names)};
}

}  // namespace

Prediction decode_prediction(std::string_view bytes) {
  NpzArrays arrays = decode_npz(bytes);
  check_version(arrays);
  Prediction prediction;
  Entry* joints = find_any(arrays, {"joints"});
  Entry* weights = find_any(arrays, {"weights", "skin"});
  if (joints == nullptr && weights == nullptr) fail_missing(arrays, "joints");
  if (joints != nullptr) prediction.joints = take_points(*joints);
  if (weights != nullptr) {
    require_shape(*weights, {0, prediction.joints.size()},
                  "a row for each vertex or point, and a column for each joint");
    prediction.columns = weights->second.shape[1];
    prediction.weights = take_numbers(*weights);
  }
  const std::size_t count = std::max(prediction.joints.size(), prediction.columns);
  if (count > max_joints) fail("it has {} joints; at most {} are read", count, max_joints);
  if (joints != nullptr) {
    Entry* parents = find_any(arrays, {"parents"});
    if (parents == nullptr) fail_missing(arrays, "parents");
    prediction.parents = take_parents(*parents, count);
  }
  if (Entry* names = find_any(arrays, {"names", "joint_names"})) {
    require_shape(*names, {count}, fmt::format("({},): one for each joint", count));
    auto* texts = std::get_if<std::vector<std::string>>(&names->second.values);
    if (texts == nullptr) fail("array \"{}\" is numbers; expected text", names->first);
    prediction.names = std::move(*texts);
  }
  // A file may have both the mesh's vertices and the points that were sampled from it.
  for (const std::string_view key : {"points", "vertices"}) {
    Entry* points = find_any(arrays, {key});
    if (points == nullptr) continue;
    prediction.points = take_points(*points);
    if (weights == nullptr || prediction.points.size() == prediction.rows()) return prediction;
  }
  if (!prediction.points.empty()) {
    fail("array \"{}\" has {} rows for {} points; expected one for each", weights->first,
         prediction.rows(), prediction.points.size());
  }
  return prediction;
}

std::string encode_request(const Scene& scene, bool with_skeleton) {
  const std::vector<Mat4> world = world_matrices(scene, bind_pose(scene).local);
  std::vector<Vec3> vertices;
  for (const SkinPoint& point : skin_points(scene, world)) vertices.push_back(point.position);
  std::vector<std::int64_t> corners;
  for (const Triangle& it : scene_triangles(scene))
    corners.insert(corners.end(), it.begin(), it.end());

  NpzArrays arrays;
  arrays["version"].values = std::vector{format_version};
  arrays["vertices"] = points_array(vertices);
  arrays["faces"] = {{corners.size() / 3, 3}, corners};
  if (with_skeleton) add_skeleton(scene, world, arrays);
  return encode_npz(arrays);
}

}  // namespace ossa

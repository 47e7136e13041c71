#include "ossa/body/anny/model.h"

#include <tuple>

#include "ossa/base/error.h"

namespace ossa::anny {
namespace {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

/// The fields of each record, listed once for both directions.
template <class Record>
auto fields_of(Record& it) {
  using Type = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<Type, Group>) {
    return std::tie(it.name, it.quads);
  } else if constexpr (std::is_same_v<Type, Bone>) {
    return std::tie(it.name, it.parent, it.head, it.tail, it.roll_rad);
  } else if constexpr (std::is_same_v<Type, LocalChange>) {
    return std::tie(it.name, it.region, it.more, it.less);
  } else if constexpr (std::is_same_v<Type, FaceShape>) {
    return std::tie(it.name, it.target);
  } else {
    return std::tie(it.points, it.uvs, it.groups, it.skin_points, it.bones, it.weights, it.blocks,
                    it.targets, it.trait_targets, it.local_changes, it.face_shapes, it.skin_png);
  }
}

template <class T>
void put(std::string& bytes, const T& value) {
  if constexpr (Plain<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
  } else if constexpr (std::ranges::range<T>) {
    put(bytes, static_cast<std::uint32_t>(value.size()));
    for (const auto& item : value) put(bytes, item);
  } else {
    std::apply([&](const auto&... fields) { (put(bytes, fields), ...); }, fields_of(value));
  }
}

void require_intact(bool intact) {
  if (!intact) fail("the cached model is not of this format; delete it and fetch it again");
}

void take_bytes(std::string_view& bytes, void* out, std::size_t size) {
  require_intact(size <= bytes.size());
  std::copy_n(bytes.begin(), size, static_cast<char*>(out));
  bytes.remove_prefix(size);
}

template <class T>
void take(std::string_view& bytes, T& value) {
  if constexpr (Plain<T>) {
    take_bytes(bytes, &value, sizeof(T));
  } else if constexpr (std::ranges::range<T>) {
    std::uint32_t count = 0;
    take(bytes, count);
    require_intact(count <= bytes.size());
    value.resize(count);
    if constexpr (Plain<typename T::value_type>) {
      take_bytes(bytes, value.data(), count * sizeof(typename T::value_type));
    } else {
      for (auto& item : value) take(bytes, item);
    }
  } else {
    std::apply([&](auto&... fields) { (take(bytes, fields), ...); }, fields_of(value));
  }
}

}  // namespace

std::span<const Quad> quads_of(const Model& model, std::string_view group) {
  const auto found = std::ranges::find(model.groups, group, &Group::name);
  if (found == model.groups.end()) fail("the base mesh has no group \"{}\"", group);
  return found->quads;
}

int bone_named(const Model& model, std::string_view name) {
  const auto found = std::ranges::find(model.bones, name, &Bone::name);
  if (found == model.bones.end()) fail("the rig has no bone \"{}\"", name);
  return found - model.bones.begin();
}

std::vector<VertexIndex> points_of(std::span<const Quad> quads) {
  std::vector<VertexIndex> points;
  for (const Quad& quad : quads)
    points.insert(points.end(), quad.points.begin(), quad.points.end());
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

std::array<Triangle, 2> halves_of(const Model& model, const std::array<VertexIndex, 4>& quad) {
  const auto diagonal = [&](int c) {
    return distance(model.points[quad[c]], model.points[quad[c + 2]]);
  };
  if (diagonal(0) <= diagonal(1)) return {{{0, 1, 2}, {0, 2, 3}}};
  return {{{1, 2, 3}, {1, 3, 0}}};
}

Vec3 mean_of(std::span<const Vec3> points, std::span<const VertexIndex> chosen) {
  Vec3 sum;
  for (const VertexIndex point : chosen) sum += points[point];
  return sum / static_cast<float>(chosen.size());
}

std::string pack_model(const Model& model) {
  std::string bytes;
  put(bytes, model);
  return bytes;
}

Model unpack_model(std::string_view bytes) {
  Model model;
  take(bytes, model);
  require_intact(bytes.empty());
  return model;
}

}  // namespace ossa::anny

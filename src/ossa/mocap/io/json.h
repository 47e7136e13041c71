#pragma once

#include <nlohmann/json.hpp>

#include "ossa/mocap/io/landmark_file.h"

namespace ossa::mocap {

using Json = nlohmann::json;

inline constexpr int landmark_file_version = 1;
inline constexpr std::array<std::string_view, 3> depth_names{"none", "relative", "world"};
inline constexpr std::array<const char*, 2> hand_keys{"left_hand", "right_hand"};

/// Anything larger is no pixel and no length, and would overflow the solver's squares.
inline constexpr double largest_number = 1e7;

inline float number_of(const Json& value) {
  if (!value.is_number()) fail("expected a number, but found {}", value.type_name());
  if (std::abs(value.get<double>()) > largest_number) fail("{} is too large", value.dump());
  return value.get<float>();
}

inline const Json& member(const Json& object, const char* key) {
  if (!object.is_object() || !object.contains(key)) fail("\"{}\" is missing", key);
  return object[key];
}

inline const Json& list_member(const Json& object, const char* key) {
  if (!member(object, key).is_array()) fail("\"{}\" must be a list", key);
  return object[key];
}

/// From a COCO annotations file or a list of results, with one picture a frame.
View coco_view(const Json& document, const LandmarkHints& hints, Warnings& warnings);

}  // namespace ossa::mocap

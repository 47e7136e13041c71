#include "ossa/mocap/io/names.h"

#include "ossa/base/text.h"

namespace ossa::mocap {
namespace {

// clang-format off
constexpr std::array<std::string_view, mark_count> names{
    "nose", "left_eye_inner", "left_eye", "left_eye_outer",
    "right_eye_inner", "right_eye", "right_eye_outer",
    "left_ear", "right_ear", "left_mouth", "right_mouth",
    "left_shoulder", "right_shoulder", "left_elbow", "right_elbow", "left_wrist", "right_wrist",
    "left_pinky", "right_pinky", "left_index", "right_index", "left_thumb", "right_thumb",
    "left_hip", "right_hip", "left_knee", "right_knee", "left_ankle", "right_ankle",
    "left_heel", "right_heel", "left_toe", "right_toe"};

/// Other words for a part. Those that end in "jc" are the joint centres of biomechanics.
constexpr std::pair<std::string_view, std::string_view> synonyms[] = {
    {"bigtoe", "toe"}, {"footindex", "toe"}, {"toes", "toe"}, {"hee", "heel"},
    {"sho", "shoulder"}, {"elb", "elbow"}, {"kne", "knee"}, {"ank", "ankle"},
    {"sjc", "shoulder"}, {"ejc", "elbow"}, {"wjc", "wrist"},
    {"hjc", "hip"}, {"kjc", "knee"}, {"ajc", "ankle"}};
// clang-format on

std::optional<Mark> mark_of(std::string_view side, std::string_view part) {
  for (const auto& [other, ours] : synonyms) {
    if (part == other) part = ours;
  }
  const std::string wanted = std::string(side).append(part);
  const auto* found = std::ranges::find(names, wanted, bare_name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Mark>(found - names.begin());
}

}  // namespace

std::string_view mark_name(Mark mark) { return names[static_cast<int>(mark)]; }

std::string bare_name(std::string_view name) {
  std::string bare = lower_case(name);
  std::erase_if(bare, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return bare;
}

std::optional<Mark> mark_named(std::string_view name) {
  const std::string owned = bare_name(name.substr(name.rfind(':') + 1));  // Less "Subject:".
  const std::string_view bare = owned;
  std::optional<Mark> mark = mark_of("", bare);
  for (const std::string_view side : {"left", "right"}) {
    for (const std::string_view tag : {side, side.substr(0, 1)}) {
      if (!mark && bare.starts_with(tag)) mark = mark_of(side, bare.substr(tag.size()));
      if (!mark && bare.ends_with(tag))
        mark = mark_of(side, bare.substr(0, bare.size() - tag.size()));
    }
  }
  return mark;
}

}  // namespace ossa::mocap

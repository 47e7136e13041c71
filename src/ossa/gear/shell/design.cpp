#include "ossa/gear/shell/design.h"

#include <charconv>

#include <glm/gtc/color_space.hpp>

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/base/settings.h"
#include "ossa/base/split.h"

namespace ossa {
namespace {

constexpr int shell_version = 1;

constexpr std::array<std::array<std::string_view, 2>, 5> builtins{{
    {"chest_sleeveless", R"(joints = ["trunk"]
                            color = "#8a3b32"
                            hems = {trunk = 0.1, neck = 0.05, upperArm = -0.08})"},
    {"chest_long_sleeves", R"(joints = ["trunk"]
                              color = "#3f6b56"
                              hems = {trunk = 0.1, neck = 0.15, lowerArm = 0.9})"},
    {"legs_long", R"(joints = ["upperLeg"]
                     color = "#34425e"
                     hems = {trunk = 0.2, lowerLeg = 0.88})"},
    {"gloves", R"(joints = ["hand"]
                  color = "#4d3524"
                  gap_mm = 1
                  thickness_mm = 1
                  hems = {lowerArm = 0.85})"},
    {"feet", R"(joints = ["foot"]
                color = "#2e2a28"
                gap_mm = 2
                hems = {lowerLeg = 0.8})"},
}};

bool is_usable(Role role) {
  const Role left = on(Side::left, role);
  return role <= Role::head || (left >= Role::left_upper_arm && left <= Role::left_foot);
}

/// "trunk", a role, or a role without its side for both sides.
std::vector<std::optional<Role>> bones_named(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase(plain, '_');
  if (plain == "trunk") return {std::nullopt};
  std::vector<std::optional<Role>> bones;
  for (const Role role : all_roles) {
    const std::string own = lower_case(role_name(role));
    if (is_usable(role) && (own == plain || own == "left" + plain || own == "right" + plain)) {
      bones.emplace_back(role);
    }
  }
  if (!bones.empty()) return bones;
  fail(
      "\"{}\" is no bone of a shell; give trunk, hips, spine, chest, upperChest, neck, head, "
      "upperArm, lowerArm, hand, upperLeg, lowerLeg or foot, or one side of one, as in leftHand",
      name);
}

void set_hems(ShellDesign& design, const Setting& setting) {
  for (const std::optional<Role>& bone : bones_named(setting.key)) {
    for (const std::string_view at : split_list(setting.value)) {
      design.hems.push_back({bone, parse_number(at, -0.5f, 1.5f)});
    }
  }
}

void set_key(ShellDesign& design, const Setting& setting) {
  const std::string& key = setting.key;
  if (key == "name") {
    design.name = setting.value;
  } else if (key == "joints") {
    for (const std::string_view name : split_list(setting.value)) {
      std::ranges::copy(bones_named(name), std::back_inserter(design.joints));
    }
  } else if (key == "gap_mm") {
    design.gap_m = parse_number(setting.value, 0.5f, 50) / 1000;
  } else if (key == "thickness_mm") {
    design.thickness_m = parse_number(setting.value, 0.2f, 30) / 1000;
  } else if (key == "smoothing_mm") {
    design.smoothing_m = parse_number(setting.value, 0, 40) / 1000;
  } else if (key == "color") {
    design.color = parse_hex_color(setting.value);
  } else if (key == "roughness") {
    design.roughness = parse_number(setting.value, 0, 1);
  } else {
    fail(
        "is no key of a shell; those are name, joints, gap_mm, thickness_mm, smoothing_mm, color, "
        "roughness and the table [hems]");
  }
}

}  // namespace

std::vector<std::string> builtin_shell_names() {
  std::vector<std::string> names;
  names.reserve(builtins.size());
  for (const auto& [name, text] : builtins) names.emplace_back(name);
  return names;
}

std::optional<ShellDesign> builtin_shell(std::string_view name) {
  for (const auto& [own, text] : builtins) {
    if (own == name) return parse_shell(text, std::string(name));
  }
  return std::nullopt;
}

ShellDesign parse_shell(std::string_view text, std::string name) {
  ShellDesign design{std::move(name)};
  for (const SettingsTable& table : parse_settings(text, shell_version)) {
    if (!table.name.empty() && table.name != "hems") {
      fail("line {}: a shell has no table [{}]; its only one is [hems]", table.line, table.name);
    }
    for (const Setting& setting : table.settings) {
      with_context(fmt::format("line {}: {}", setting.line, setting.key),
                   [&] { (table.name.empty() ? set_key : set_hems)(design, setting); });
    }
  }
  if (design.joints.empty()) fail("says nothing of what it covers; add joints = [\"trunk\"], say");
  return design;
}

Vec3 parse_hex_color(std::string_view text) {
  const std::string digits(text.substr(text.starts_with('#') ? 1 : 0));
  const char* end = digits.data() + digits.size();
  unsigned value = 0;
  if (digits.size() != 6 || std::from_chars(digits.data(), end, value, 16).ptr != end) {
    fail("\"{}\" is no colour; give six hexadecimal digits, as in #3a5f8a", text);
  }
  return convertSRGBToLinear(Vec3(value >> 16, value >> 8 & 255, value & 255) / 255.0f);
}

}  // namespace ossa

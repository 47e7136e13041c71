#include "ossa/rig/fit/hints.h"

#include <ranges>

#include "ossa/base/error.h"
#include "ossa/base/parse.h"
#include "ossa/base/settings.h"
#include "ossa/base/text.h"
#include "ossa/humanoid/presets.h"

namespace ossa {
namespace {

constexpr int hints_version = 1;

constexpr std::string_view preamble = R"(# Hints for `ossa rig MESH --hints FILE`.
#
# Each line pins one joint or socket, and whatever has no line is solved. Keep the few lines that
# you correct and delete the others; take the "#" off a line to use it.
#
# Places are [x, y, z] in the mesh as it was read: before it is stood up or scaled, and after any
# --units, --up or --facing of an OBJ, PLY or STL. Left and right are the character's own.
)";

Role joint_named(std::string_view name) {
  const auto fitted = [&](Role role) {
    if (role != Role::jaw && on(Side::left, role) != Role::left_eye) return role;
    fail("eyes and jaws are not fitted; delete the line");
  };
  for (const SkeletonFamily family : all_skeleton_families) {
    const Scene preset = preset_skeleton(family);
    for (const Role role : all_roles) {
      const NodeIndex node = (*preset.declared_roles)[role];
      if (node != none && lower_case(preset.nodes[node].name) == lower_case(name))
        return fitted(role);
    }
  }
  fail(
      "no joint has that name; use those that --write-hints writes, such as pelvis, head, "
      "lowerarm_l or foot_r");
}

Vec3 parse_place(std::string_view text) {
  std::vector<float> numbers;
  for (const auto part : std::views::split(text, ',')) {
    numbers.push_back(parse_number(trim({part.begin(), part.end()}), -1e12f, 1e12f));
  }
  if (numbers.size() != 3) fail("a place is three numbers, as in [0.2, 1.4, 0]");
  return {numbers[0], numbers[1], numbers[2]};
}

void take_hint(std::string_view table, const Setting& setting, RigHints& hints) {
  if (table == "joints") {
    std::optional<Vec3>& pin = hints.fit.pins[joint_named(setting.key)];
    if (pin) fail("that joint is pinned twice; delete one line");
    pin = parse_place(setting.value);
  } else if (table == "sockets" || table.starts_with("sockets.")) {
    // Without quotes, TOML reads the dots of "socket.hand.L" as tables.
    std::string name = fmt::format("{}.{}", table, setting.key).substr(std::size("sockets"));
    if (!name.starts_with("socket.")) name.insert(0, "socket.");
    if (std::ranges::count(socket_names, name) == 0) {
      fail("no socket has that name; they are {}",
           join(std::vector<std::string>(socket_names.begin(), socket_names.end())));
    }
    hints.sockets.push_back({name, parse_place(setting.value)});
  } else if (table.empty() && (setting.key == "up" || setting.key == "facing")) {
    (setting.key == "up" ? hints.fit.up : hints.fit.facing) = parse_axis(setting.value);
  } else {
    fail("this is no hint; a file has `up`, `facing`, and places under [joints] and [sockets]");
  }
}

}  // namespace

RigHints parse_hints(std::string_view bytes) {
  RigHints hints;
  for (const SettingsTable& table : parse_settings(bytes, hints_version)) {
    for (const Setting& setting : table.settings) {
      with_context(fmt::format("line {}: {}", setting.line, setting.key),
                   [&] { take_hint(table.name, setting, hints); });
    }
  }
  return hints;
}

std::string print_hints(const BodyFit& fit, std::span<const SocketPin> sockets) {
  std::string text = fmt::format("{}\nversion = {}\n", preamble, hints_version);
  for (const auto& [key, axis] : {std::pair("up", axis_y), std::pair("facing", axis_z)}) {
    const Vec3 own = conjugate(fit.placement.rotation) * axis;
    const bool is_doubted = std::ranges::count(fit.doubts, key, &FitDoubt::kind) > 0;
    if (dot(own, nearest_axis(own)) < 0.999f) continue;
    text += fmt::format("{}{} = \"{}\"\n", is_doubted ? "# " : "", key, axis_name(own));
  }
  // A ten-thousandth of the height, in any unit.
  const int decimals = std::clamp<int>(std::ceil(4 - std::log10(fit.height)), 1, 12);
  const auto add_line = [&](bool is_live, std::string_view key, Vec3 standing) {
    const Vec3 p = local_point(fit.placement, standing);
    text += fmt::format("{0}{1} = [{2:.{5}f}, {3:.{5}f}, {4:.{5}f}]\n", is_live ? "" : "# ", key,
                        p.x, p.y, p.z, decimals);
  };
  text += "\n[joints]\n";
  const Scene preset = preset_skeleton(SkeletonFamily::unreal);
  for (const Role role : all_roles) {
    if (!fit.joints[role]) continue;
    const auto guesses = [&](const FitDoubt& it) {
      return std::ranges::count(it.guessed, role) > 0;
    };
    add_line(on(Side::left, role) < Role::left_eye && std::ranges::none_of(fit.doubts, guesses),
             preset.nodes[(*preset.declared_roles)[role]].name, *fit.joints[role]);
  }
  text += "\n[sockets]\n";
  for (const SocketPin& socket : sockets)
    add_line(false, quote_setting(socket.name), socket.position);
  return text;
}

std::string print_pins(const RigHints& hints) {
  std::string text = fmt::format("{}\nversion = {}\n", preamble, hints_version);
  if (hints.fit.up) text += fmt::format("up = \"{}\"\n", axis_name(*hints.fit.up));
  if (hints.fit.facing) text += fmt::format("facing = \"{}\"\n", axis_name(*hints.fit.facing));
  const auto add_line = [&](std::string_view key, Vec3 p) {
    text += fmt::format("{} = [{:.6g}, {:.6g}, {:.6g}]\n", key, p.x, p.y, p.z);
  };
  text += "\n[joints]\n";
  const Scene preset = preset_skeleton(SkeletonFamily::unreal);
  for (const Role role : all_roles) {
    const std::optional<Vec3>& pin = hints.fit.pins[role];
    if (pin) add_line(preset.nodes[(*preset.declared_roles)[role]].name, *pin);
  }
  text += "\n[sockets]\n";
  for (const SocketPin& socket : hints.sockets)
    add_line(quote_setting(socket.name), socket.position);
  return text;
}

}  // namespace ossa

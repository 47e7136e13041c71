#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ossa/base/math.h"
#include "ossa/model/role.h"

namespace ossa {

/// A cut across one bone.
struct ShellHem {
  /// Empty for the trunk as a whole, from the hip joints to the neck: rigs divide that differently.
  std::optional<Role> bone;
  float at = 0;  ///< From 0 at the bone's joint to 1 at its far end.
};

/// A garment that is grown from the body's own faces. Lengths suit a body of 1.75 m.
struct ShellDesign {
  std::string name;
  /// Hems divide the skin into parts. Those that hold the middles of these bones are covered.
  std::vector<std::optional<Role>> joints;
  std::vector<ShellHem> hems;
  float gap_m = 0.003f;  ///< From the skin to the inside of the cloth.
  float thickness_m = 0.002f;
  float smoothing_m = 0.014f;  ///< Detail of the skin that is narrower does not show through.
  Vec3 color{0.2f};            ///< Linear.
  float roughness = 0.85f;
};

/// "chest_sleeveless", "legs_long" and the others.
std::vector<std::string> builtin_shell_names();
std::optional<ShellDesign> builtin_shell(std::string_view name);

/// From a TOML file, whose keys docs/gear.md gives. `name` serves if it has none.
ShellDesign parse_shell(std::string_view text, std::string name);

/// "#3a5f8a", in sRGB, as a linear colour.
Vec3 parse_hex_color(std::string_view text);

}  // namespace ossa

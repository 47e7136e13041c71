#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "ossa/base/math.h"

namespace ossa {

/// What a rigid item is, which decides whatever its settings leave out.
enum class PropKind { other, blade, knife, pole, shield, pack, quiver, pouch, hat, helmet };
inline constexpr std::array<std::string_view, 10> prop_kind_names{
    "other", "blade", "knife", "pole", "shield", "pack", "quiver", "pouch", "hat", "helmet"};

enum class StrapKind { strapless, shoulders, diagonal, belt };
inline constexpr std::array<std::string_view, 4> strap_kind_names{"none", "shoulders", "diagonal",
                                                                  "belt"};

/// How a rigid item is carried. Lengths are shares of the wearer's height.
struct PropDesign {
  PropKind kind = PropKind::other;
  std::string socket;
  std::optional<float> size;  ///< Of its longest side.
  /// Brings its +Y to its top or working end, and its +Z to the side that faces away from the body.
  std::optional<Quat> turn;
  std::optional<Vec3> grip;  ///< The point of the item, as it was read, that lies in the fist.
  /// Held: towards the fingertips. Worn: clockwise, to one who looks at it.
  std::optional<float> tilt_rad;
  Vec3 shift{0};  ///< Of a worn item before it settles: to the wearer's left, up and ahead.
  std::optional<StrapKind> straps;
  float strap_width = 0.022f;
  Vec3 strap_color{0.09f, 0.04f, 0.018f};  ///< Linear; dark leather.
};

/// From the words of a name such as "Iron_Longsword2".
PropKind prop_kind_of(std::string_view name);

/// Reads an item's TOML settings. Without a `kind` in them, its name decides.
PropDesign parse_prop_design(std::string_view toml, std::string_view name);

/// The design's socket, or the usual one for its kind.
std::string socket_for(const PropDesign& design, bool held);

/// The size of an item that was modelled at `modelled`: the design's, or else its own where that is
/// believable for its kind, or else the usual one.
float size_for(const PropDesign& design, float modelled);

}  // namespace ossa

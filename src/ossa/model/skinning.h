#pragma once

#include <array>
#include <string_view>

namespace ossa {

/// How a vertex mixes the transforms of its joints.
enum class Skinning {
  linear,  ///< Of matrices, as every engine can. Limbs lose girth where they bend or roll.
  dual,    ///< Of dual quaternions. Girth is kept, but hips bulge.
  blend,   ///< Each vertex lies between the two, by Surface::dual_shares.
};

/// As flags, files and reports spell them.
inline constexpr std::array<std::string_view, 3> skinning_names{"linear", "dual", "blend"};

}  // namespace ossa

#pragma once

#include <string_view>

#include "ossa/check/result.h"

namespace ossa {

/// Where each measure starts to warn and to fail. "Size" is a body's height, or an animal's longest
/// side. Millimetres are those of a person with a leg of 850 mm, and scale with the body.
struct CheckLimits {
  /// Percent by which a joint's scale differs between axes. Exporters leave noise of under 1, and
  /// engines that keep no shear show a wrong shape from about 5.
  CheckLimit uneven_scale{1, 5};
  /// Degrees between a bone and the preset's. Bodies differ by up to 15.
  CheckLimit bone_direction{15, 25};
  /// Percent of size by which a joint lies outside its skin. A forearm's radius is about 2.
  CheckLimit outside{1.5f, 3};
  /// Difference of a vertex's sum from 1. An engine that does not normalise moves the vertex by
  /// that share of its distance from the origin: 0.01 is 10 mm or more.
  CheckLimit weight_sum{0.002f, 0.01f};
  /// Weight that must move to make two copies of a vertex alike. At a right-angled elbow, 0.02
  /// opens a crack of a millimetre.
  CheckLimit seam{0.02f, 0.05f};
  /// Percent of size, along the skeleton, from a patch of skin to a joint that drives it. A forearm
  /// is 15 long.
  CheckLimit reach{15, 25};
  /// Weight that must move to make a vertex the mirror of its twin.
  CheckLimit symmetry{0.25f, 0.25f};
  /// Percent of edges that are crushed or stretched. Artists' rigs reach 2 in hard action.
  CheckLimit bad_edges{2, 5};
  /// Percent of size by which one stretched edge grows. Skin over a bent hip grows by under 10.
  CheckLimit tear{20, 20};
  /// Percent of girth lost. Under linear skinning a knee loses up to 17 in a walk.
  CheckLimit pinch{18, 20};
  /// Degrees between joints that share skin. Linear skinning keeps cos(roll / 2) of the girth: four
  /// fifths at 75, and under two thirds at 100.
  CheckLimit roll{75, 100};
  /// Degrees that a joint turns in one frame, beyond twice its turn in the frames around. Glitches
  /// in a good capture reach 20.
  CheckLimit pop{12, 24};
  /// The same for a joint's position, in millimetres.
  CheckLimit jump{40, 80};
  /// Percent by which a bone's length leaves its rest length.
  CheckLimit bone_length{3, 10};
  /// Degrees between a loop's last frame and its first, beyond one frame's own turn.
  CheckLimit loop_seam{3, 8};
  /// Millimetres a second of a planted foot. Captured feet skate at 10 to 60.
  CheckLimit sliding{40, 80};
  /// Millimetres of a standing foot above the floor, and below it. A shoe's sole is about 20 thick.
  CheckLimit floating{15, 30};
  CheckLimit sinking{15, 30};
  /// Percent of the skin under an item that is seen through it. On a suit, 1 is a palm's breadth.
  CheckLimit show_through{0.5f, 1};
  /// Percent of the skin that an item claims to cover, and leaves bare.
  CheckLimit holes{0.5f, 1};
  /// Percent of an item's part under another that is seen through it. Overlaps are smaller than
  /// skins, and cloth seen through cloth is less plain than skin.
  CheckLimit layers{1, 2};
  /// Percent of a rigid item's underside that touches nothing. A round pack on a round back rests
  /// on as little as a tenth.
  CheckLimit floating_gear{95, 98};
};

/// The defaults, changed by a TOML file: `pinch = 25` sets where a measure fails, and a table
/// `[pinch]` may give `warn` and `fail`. An unknown key is an Error that lists the known.
CheckLimits parse_limits(std::string_view toml);

}  // namespace ossa

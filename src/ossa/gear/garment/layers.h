#pragma once

#include "ossa/gear/item.h"

namespace ossa {

/// Given to a garment that comes without a material.
inline constexpr Vec4 undyed_cloth_color{0.12f, 0.17f, 0.26f, 1};

/// Adds a fitted garment to what the body already wears, on every morph. It goes over the other
/// garments, unless it is plainly made to be tucked under a small part of one, as socks are under
/// trousers: then that one, and any strap, is lifted over it instead. It keeps its own joints and
/// springs, and records the skin that it covers.
NodeIndex add_garment(Scene& scene, const Wearer& wearer, GearItem item);

/// The same for a garment that has just been put on as it was, perhaps fitted with nothing below
/// it.
void stack_again(Scene& scene, const Wearer& wearer, NodeIndex node);

/// Lifts `upper` wherever it would cross `lower`, on the wearer and each of its shapes. Returns
/// whether it moved.
bool lift_over(GearItem& upper, const GearItem& lower, const Wearer& wearer);

}  // namespace ossa

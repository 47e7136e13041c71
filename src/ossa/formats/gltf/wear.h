#pragma once

#include <memory>

#include "ossa/formats/gltf/json.h"
#include "ossa/model/wear.h"

// A mesh's `extras.ossa.wear`; docs/gear.md gives the layout.
namespace ossa::gltf {

/// Null if `json` is.
std::shared_ptr<const Wear> read_wear(const Json& json);
Json wear_extras(const Wear& wear);

}  // namespace ossa::gltf

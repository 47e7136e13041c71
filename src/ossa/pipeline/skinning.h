#pragma once

#include <optional>
#include <string_view>

#include "ossa/model/scene.h"
#include "ossa/pipeline/delivery/engine.h"

namespace ossa {

/// "linear", "dual" or "blend"; another word is an Error.
Skinning parse_skinning(std::string_view text);
std::string_view skinning_name(Skinning rule);

/// Sets the rule by which the scene is checked and drawn: the one `asked` for, or else the stock
/// rule of the `target` engine, or else the scene's own.
void choose_skinning(Scene& scene, std::optional<Skinning> asked, const Engine* target = nullptr);

}  // namespace ossa

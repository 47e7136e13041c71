#include "ossa/pipeline/skinning.h"

#include "ossa/base/text.h"
#include "ossa/humanoid/dual_shares.h"

namespace ossa {

Skinning parse_skinning(std::string_view text) {
  const auto* const found = std::ranges::find(skinning_names, lower_case(text));
  if (found == skinning_names.end()) {
    fail("\"{}\" is not a way of skinning; give linear, dual or blend", text);
  }
  return static_cast<Skinning>(found - skinning_names.begin());
}

std::string_view skinning_name(Skinning rule) { return skinning_names[static_cast<int>(rule)]; }

void choose_skinning(Scene& scene, std::optional<Skinning> asked, const Engine* target) {
  if (asked) {
    use_skinning(scene, *asked);
  } else if (target != nullptr) {
    use_skinning(scene, target->skinning);
  }
}

}  // namespace ossa

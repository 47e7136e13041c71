#include "cli/skinning_flag.h"

#include "ossa/pipeline/skinning.h"

namespace ossa::cli {

void add_skinning_flag(Command& command, std::optional<Skinning>& rule) {
  command.option(
      "--skinning", "RULE",
      "linear, dual (quaternions), or blend: dual on the limbs alone (default: the file's)",
      parsed(rule, parse_skinning));
}

}  // namespace ossa::cli

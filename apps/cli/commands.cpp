#include "cli/command.h"

namespace ossa::cli {

Command make_command();
Command retarget_command();
Command rig_command();
Command mend_command();
Command body_command();
Command morph_command();
Command dress_command();
Command check_command();
Command render_command();
Command info_command();
Command convert_command();
Command init_command();
Command build_command();
Command assets_command();
Command doctor_command();

std::vector<Command> all_commands() {
  return {make_command(),   retarget_command(), rig_command(),     mend_command(),
          body_command(),   morph_command(),    dress_command(),   check_command(),
          render_command(), info_command(),     convert_command(), init_command(),
          build_command(),  assets_command(),   doctor_command()};
}

}  // namespace ossa::cli

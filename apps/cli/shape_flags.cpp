#include "cli/shape_flags.h"

#include "ossa/model/shape.h"

namespace ossa::cli {

void add_shape_flags(Command& command, ShapeOptions& options) {
  command.option("--shape", "MIX", "Mix the shape morphs, joints included: heavy=0.5,strong=0.3",
                 parsed(options.shape, parse_shape));
  command.option("--template", "NAME", "Take a template's shape and textures",
                 into(options.template_name));
  command.option("--templates", "FILE", "Add the templates of this TOML file",
                 into(options.templates));
}

void add_bake_shape_flag(Command& command, ShapeOptions& options) {
  command.flag("--bake-shape", "Write a plain character of that shape, without shape morphs",
               set(options.bake, true));
}

}  // namespace ossa::cli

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
Command view_command();
Command mocap_command();
Command watch_command();
Command perform_command();
Command library_build_command();
Command init_command();
Command build_command();
Command corpus_plan_command();
Command corpus_audit_command();
Command corpus_render_command();
Command corpus_verify_command();
Command corpus_preview_command();
Command corpus_export_command();
Command corpus_filter_coco_command();
Command corpus_import_command();
Command assets_command();
Command doctor_command();
Command reference_command();
Command completions_command();

std::vector<Command> all_commands() {
  // clang-format off
  return {
      make_command(), retarget_command(), rig_command(), mend_command(),
      body_command(), morph_command(), dress_command(),
      check_command(), render_command(), info_command(), convert_command(),
#ifndef OSSA_DEMO
      view_command(), mocap_command(), watch_command(),
      perform_command(), library_build_command(), init_command(), build_command(),
      corpus_plan_command(), corpus_audit_command(), corpus_render_command(),
      corpus_verify_command(), corpus_preview_command(), corpus_export_command(),
      corpus_filter_coco_command(), corpus_import_command(),
      assets_command(), doctor_command(),
#endif
      reference_command(), completions_command()};
  // clang-format on
}

}  // namespace ossa::cli

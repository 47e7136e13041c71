#pragma once

#include <functional>

#include "cli/command.h"
#include "scene_object.h"

namespace ossa::capi {

/// One call that takes a command's flags and gives its report. Make it before anything can fail,
/// as it empties the caller's results.
class Job : public cli::Command {
 public:
  Job(std::string command, char** out_report);

  /// Takes away an option that came with a group, but has no meaning in this call.
  void drop(std::string_view names) {
    std::erase_if(options, [&](const cli::Option& it) { return it.names == names; });
  }

  /// Sets the variables of the options from `flags`, and then does the work.
  ossa_status finish(const char* const* flags, const std::function<void(cli::Outcome&)>& work);

  /// The same for work that gives a scene.
  ossa_status finish(const char* const* flags, ossa_scene*& out_scene,
                     const std::function<Scene(cli::Outcome&)>& work);

 private:
  char** out_report_;
};

/// What messages call a scene.
inline std::string label_of(const Scene& scene) {
  return scene.origin.files.empty() ? "the character" : to_string(scene.origin.files.front());
}

}  // namespace ossa::capi

#include "job.h"

#include "cli/in_process.h"
#include "ossa/base/text.h"
#include "ossa/model/validate.h"

namespace ossa::capi {
namespace {

ossa_status run_commands(std::vector<cli::Command> commands, std::vector<std::string> arguments,
                         const char* const* more, char** out_report) {
  for (; more != nullptr && *more != nullptr; ++more) arguments.emplace_back(*more);
  const cli::JobResult result = run_in_process(std::move(commands), arguments, thread_count());
  if (out_report != nullptr) *out_report = new_string(result.json);
  if (result.failures.empty()) return OSSA_OK;
  set_last_error(join(result.failures, "\n"));
  return OSSA_CHECK_FAILED;
}

}  // namespace

Job::Job(std::string command, char** out_report)
    : Command{std::move(command)}, out_report_(out_report) {
  if (out_report != nullptr) *out_report = nullptr;
}

ossa_status Job::finish(const char* const* flags, const std::function<void(cli::Outcome&)>& work) {
  bool worked = false;
  run = [&](cli::Outcome& outcome) {
    work(outcome);
    worked = true;
  };
  const ossa_status status = run_commands({*this}, {name}, flags, out_report_);
  if (worked) return status;
  if (out_report_ != nullptr) ossa_string_free(std::exchange(*out_report_, nullptr));
  fail("{}: --help prints the flags, and does no work", name);
}

ossa_status Job::finish(const char* const* flags, ossa_scene*& out_scene,
                        const std::function<Scene(cli::Outcome&)>& work) {
  std::shared_ptr<SceneObject> made;
  const ossa_status status = finish(flags, [&](cli::Outcome& outcome) {
    Scene scene = work(outcome);
    validate(scene);  // The other calls trust its indices.
    made = std::make_shared<SceneObject>(std::move(scene));
  });
  out_scene = static_cast<ossa_scene*>(add_object(std::move(made)));
  return status;
}

}  // namespace ossa::capi

ossa_status ossa_run(const char* const* arguments, char** out_report) {
  using namespace ossa::capi;
  if (out_report != nullptr) *out_report = nullptr;
  return guarded([&] {
    return run_commands(ossa::cli::all_commands(), {}, required(arguments, "arguments"),
                        out_report);
  });
}

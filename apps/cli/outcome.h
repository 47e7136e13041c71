#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "ossa/base/error.h"
#include "ossa/base/file.h"
#include "ossa/pipeline/delivery/change.h"

namespace ossa::cli {

/// What a command has to say. main prints it, as text or as JSON.
struct Outcome {
  std::vector<std::string> lines;  ///< For a person.
  std::string json = "{}";         ///< For a program: an object, to which the rest is added.
  std::vector<Path> written;
  Changes changes;  ///< What the flags for saving did to the files.
  Warnings warnings;
  std::vector<std::string> failures;  ///< Parts of the job that failed; any makes the exit code 1.
  /// Work that goes on once all this has been printed, such as serving a page.
  std::function<void()> afterwards;

  /// Adds the members of another JSON object.
  void add_json(std::string_view object);
};

/// Prints the outcome and returns the exit code.
int report(const Outcome& outcome, bool as_json);
/// The same for a job that stopped at bad usage or input.
int report_error(std::string_view message, bool as_json);

}  // namespace ossa::cli

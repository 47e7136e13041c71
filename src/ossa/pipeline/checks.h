#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/check/check.h"
#include "ossa/formats/format.h"
#include "ossa/pipeline/delivery/engine.h"
#include "ossa/pipeline/inherited.h"
#include "ossa/pipeline/shaping.h"
#include "ossa/report/page.h"

namespace ossa {

/// What every command that checks can be asked.
struct CheckSettings {
  Path limits;    ///< TOML; empty for the defaults.
  Path baseline;  ///< An earlier JSON report.
  bool strict = false;
  // Files to write, where not empty.
  Path report;
  Path junit;
  Path trace;
};

struct CheckReport {
  std::vector<CheckResult> results;
  bool strict = false;
  std::vector<OutputFile> files;  ///< Those asked for, not yet written.
  std::vector<Path> inputs;       ///< Which nothing may overwrite.
};

struct CheckJob {
  std::string input;
  ReadOptions read;
  Path map;
  std::vector<std::string> checks;  ///< All if there are none.
  std::vector<std::string> clip_globs;
  std::optional<SkeletonFamily> family;
  const Engine* target = nullptr;
  std::optional<Skinning> skinning;
  CheckSettings settings;
  std::vector<std::string> worn;  ///< Item files to put on.
  ShapeOptions shape;             ///< If it names a shape, gear is checked on that alone.
};

/// `ossa check`: reads a file, checks it as it is, and writes the report's files.
CheckReport check_file(const CheckJob& job, Warnings& warnings);

/// What a job knows of the scene that it has made.
struct ResultContext {
  Path output;  ///< Names the report.
  Provenance provenance;
  CheckOptions options;              ///< But for the limits, which the settings give.
  std::vector<html::Section> notes;  ///< For the page, such as a stage's before and after.
};

/// The checks that end a job. Only a result that should not ship fails: see `excuse_inherited`.
/// Call it before saving, and save the report's files as companions.
CheckReport check_result(const Scene& result, const CheckSettings& settings, ResultContext context,
                         Warnings& warnings);

}  // namespace ossa

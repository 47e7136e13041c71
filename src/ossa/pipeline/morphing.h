#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ossa/body/morph/morph.h"
#include "ossa/body/morph/transfer.h"
#include "ossa/pipeline/save.h"

namespace ossa {

struct NamedDesign {
  std::string name;
  std::string file;
};

/// The height of one design, or of all that have none of their own if `name` is empty.
struct NamedHeight {
  std::string name;
  DesignHeight height;
};

// What users type. Each throws an Error that says what is expected.
NamedDesign parse_design(std::string_view text);         ///< "heavy=sculpt.obj", "heavy.obj".
NamedHeight parse_design_height(std::string_view text);  ///< "1.9", "keep", "heavy=base".

struct MorphOptions {
  std::vector<NamedDesign> designs;
  std::vector<NamedHeight> heights;
  std::string transfer;  ///< A file whose morphs are carried over, before any design is fitted.
  bool fit_hands = false;
  float detail_m = RegisterOptions().fine_m;
  bool bake_skin = false;
  int bake_size = 1024;
  bool pose_clips = false;
  bool heat = true;
};

struct MorphReport {
  std::vector<DesignReport> designs;
  std::optional<MorphTransfer> transfer;
  std::vector<std::string> failures;  ///< One for each fit that is poor, with its likely cause.
  std::vector<OutputFile> pictures;   ///< Heat pictures, to be written with the scene.
  std::vector<Path> inputs;           ///< The files that were read.
};

/// Adds the morphs to a scene that will be written as `output`. It keeps the shape that it had.
MorphReport add_morphs(Scene& scene, const MorphOptions& options, const ReadOptions& read,
                       const Path& output, Warnings& warnings);

/// An object with `morphs`, and `transfer` if there was one.
std::string morph_report_json(const MorphReport& report);
std::vector<std::string> morph_report_lines(const MorphReport& report);

}  // namespace ossa

#pragma once

#include "ossa/model/humanoid.h"
#include "ossa/pipeline/project/cache.h"
#include "ossa/pipeline/project/project.h"

namespace ossa::projects {

// The steps of a build. Scenes pass between them as GLB, even when nothing was cached, so that a
// cold build and a warm one give the same bytes.
//
//   base -> morphs -+-> clips -+-> character, templates, check
//                   |          +-> fix:ITEM -> item:ITEM, check:ITEM
//                   +-> fit:ITEM --^        -> icon:ITEM

/// The rigged body, with sockets and patches.
Step base_step(const Project& project, StepCache& cache);
Step morphs_step(const Project& project, const Step& base, StepCache& cache);
Step clips_step(const Project& project, const Step& body, StepCache& cache);

Step character_step(const Project& project, const Step& character, StepCache& cache);
Step templates_step(const Project& project, const Step& character, StepCache& cache);
Step body_check_step(const Project& project, const Step& base, const Step& character,
                     StepCache& cache);

struct ItemSteps {
  Step fit;
  std::optional<Step> fix;
  Step file;
  Step check;
  Step icon;  ///< Its one product is the picture, which is no output if the user has painted it.

  /// Its products are the item's parts, such as a pack and then its straps.
  const Step& finished() const { return fix ? *fix : fit; }
};

/// `others` is parallel to the project's items; those under this one must be made already.
ItemSteps item_steps(const Project& project, const Item& item, const Step& body,
                     const Step& character, std::span<const ItemSteps> others, StepCache& cache);

// What the steps share.

ReadOptions read_options(const Project& project);
void add_product(Step& step, const Scene& scene);
Scene scene_of(const OutputFile& product);
/// Fitted to the project's engine and to a texture budget, which is 0 for none.
Scene delivered(Scene scene, const Project& project, int max_texture, Step& step);
/// `stem` is below the output folder, and has no extension.
void add_output(Step& step, const Scene& scene, const Project& project, const std::string& stem);
/// As the project's engine will skin it.
Scene as_played(Scene scene, const Project& project);
/// Gives the step its verdict, failures and sections of the report. `body` may be null.
void add_results(Step& step, const std::string& subject, const Scene& scene, const Humanoid* body,
                 std::vector<CheckResult> results, bool strict);

}  // namespace ossa::projects

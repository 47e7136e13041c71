#include "ossa/pipeline/inherited.h"

#include "ossa/gear/wearer.h"
#include "ossa/pipeline/clip_names.h"
#include "ossa/pipeline/gear_checks.h"
#include "ossa/pipeline/load.h"

namespace ossa {
namespace {

bool is_deformation(std::string_view check) {
  return check == "pinch" || check == "edges" || check == "roll";
}

bool mend_can_help(const CheckResult& result, const Place& fault) {
  return is_deformation(result.name) || result.name == "weights" || result.name == "seams" ||
         result.name == "reach" || fault.kind == "twist";
}

/// Pops and jumps turn into each other when a clip moves to another skeleton, and so do the faults
/// of feet when legs change length.
std::string_view family_of(std::string_view check, std::string_view kind) {
  return check == "feet"       ? check
         : kind == "jump"      ? "pop"
         : kind == "loop_drop" ? "loop_seam"
                               : kind;
}

/// The inputs' own results, each worked out when it is first asked for.
class Inputs {
 public:
  Inputs(const Provenance& provenance, const CheckOptions& options)
      : provenance_(provenance), options_(options) {}

  /// Who is to blame instead of the job, in a few words; or nothing.
  std::string_view excuse_for(const CheckResult& result, const Place& fault) {
    const std::optional<Scene>& character = provenance_.character;
    if (is_deformation(result.name)) {
      const bool had_skin = character && !character->skins.empty();
      return had_skin ? "the character's own rig" : fault.kind != "tear" ? "plain skinning" : "";
    }
    const auto origin = std::ranges::find(provenance_.clips, fault.clip, &ClipOrigin::clip);
    if (fault.time_s && origin != provenance_.clips.end()) {
      return source_has(*origin, result.name, fault) ? "the source clip" : "";
    }
    // No stage changes how a character's own clips move it, though converting changes their keys.
    const bool is_of_motion = result.name == "feet" || result.name == "clip";
    if (character && is_of_motion && !named(*character, fault.clip).empty()) return "the input";
    return character && has_fault("", *character,
                                  fault.time_s ? named(*character, fault.clip) : std::vector<int>(),
                                  result.name, fault)
               ? "the input"
               : "";
  }

  /// Gear that the job put on is the job's own doing.
  std::string_view excuse_for_gear(const Place& fault) const {
    const std::optional<Scene>& character = provenance_.character;
    const bool was_worn =
        character && std::ranges::any_of(worn_nodes(*character), [&](NodeIndex n) {
          return node_label(*character, n) == fault.item;
        });
    return was_worn ? "gear that the character already wore" : "";
  }

 private:
  static std::vector<int> named(const Scene& scene, std::string_view name) {
    std::vector<int> clips;
    for (int i = 0; i < std::ssize(scene.clips); ++i) {
      if (scene.clips[i].name == name) clips.push_back(i);
    }
    return clips;
  }

  const Scene& source(const std::string& file) {
    const auto [found, is_new] = sources_.try_emplace(file);
    if (is_new) {
      Warnings already_told;
      found->second = load_scene(file, provenance_.read, already_told);
      tidy_takes(found->second.clips, to_string(to_path(file).stem()));
    }
    return found->second;
  }

  bool source_has(const ClipOrigin& origin, const std::string& check, const Place& fault) {
    const Scene& scene = source(origin.file);
    std::vector<int> clips = named(scene, origin.source_clip);
    if (clips.empty()) clips = named(scene, origin.clip);
    if (clips.empty()) {
      clips.resize(scene.clips.size());
      std::iota(clips.begin(), clips.end(), 0);
    }
    return has_fault(origin.file, scene, clips, check, fault);
  }

  /// A measure that was half-way to its limit counts, since another body may well double it.
  bool has_fault(const std::string& file, const Scene& scene, std::span<const int> clips,
                 const std::string& check, const Place& fault) {
    const auto [found, is_new] = results_.try_emplace({file, check});
    if (is_new) {
      found->second = check_character(scene, {.checks = {check},
                                              .limits = options_.limits,
                                              .most_influences = options_.most_influences})
                          .front();
    }
    return std::ranges::any_of(found->second.places, [&](const Place& it) {
      const bool in_clip = !it.time_s || std::ranges::count(clips, it.clip_index) > 0;
      return in_clip && family_of(check, it.kind) == family_of(check, fault.kind) &&
             (it.status >= Status::warn || 2 * it.value > it.limit);
    });
  }

  const Provenance& provenance_;
  const CheckOptions& options_;
  std::map<std::string, Scene> sources_;
  std::map<std::pair<std::string, std::string>, CheckResult> results_;  ///< By file and check.
};

}  // namespace

void excuse_inherited(std::span<CheckResult> results, const Provenance& provenance,
                      const CheckOptions& options) {
  Inputs inputs(provenance, options);
  for (CheckResult& result : results) {
    for (Place& place : result.places) {
      if (place.status >= Status::warn && mend_can_help(result, place)) {
        place.remedy = !provenance.mended ? "--mend can repair it"
                       : result.name == "pinch"
                           ? "more edge loops there, or else --correctives, keep more of the girth"
                           : "mending cannot repair it, so repaint the weights there";
      }
      if (place.status != Status::fail) continue;
      const std::string_view excuse =
          place.item.empty() ? inputs.excuse_for(result, place) : inputs.excuse_for_gear(place);
      if (excuse.empty()) continue;
      place.status = Status::warn;
      place.remedy = fmt::format("it comes from {}; {}", excuse, place.remedy);
    }
    conclude(result);
  }
}

}  // namespace ossa

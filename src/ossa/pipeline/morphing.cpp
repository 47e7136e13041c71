#include "ossa/pipeline/morphing.h"

#include <cstring>

#include "ossa/base/parse.h"
#include "ossa/base/progress.h"
#include "ossa/base/text.h"
#include "ossa/base/unique_names.h"
#include "ossa/body/patches.h"
#include "ossa/humanoid/find.h"
#include "ossa/media/codec.h"
#include "ossa/model/shape.h"
#include "ossa/pipeline/builtin.h"
#include "ossa/pipeline/humanoid_of.h"
#include "ossa/pipeline/load.h"
#include "ossa/render/heat_sheet.h"

namespace ossa {
namespace {

void require_sense(const MorphOptions& options) {
  if (options.designs.empty() && options.transfer.empty()) {
    fail("nothing to do; give a design as NAME=FILE, or --transfer FILE");
  }
  if (options.designs.empty() && options.bake_skin)
    fail("--bake-skin needs a design, as NAME=FILE");
  const auto times_given = [&](const std::string& name) {
    return std::ranges::count(options.designs, name, &NamedDesign::name);
  };
  for (const NamedDesign& design : options.designs) {
    if (times_given(design.name) > 1) fail("two designs are named \"{}\"; rename one", design.name);
  }
  for (const NamedHeight& it : options.heights) {
    if (!it.name.empty() && times_given(it.name) == 0) {
      fail("--height: no design is named \"{}\"; use the NAME of a NAME=FILE", it.name);
    }
  }
}

DesignOptions options_for(const MorphOptions& options, const std::string& name) {
  DesignOptions own{.bake_size = options.bake_skin ? options.bake_size : 0,
                    .pose_clip = options.pose_clips};
  own.registration.fine_m = options.detail_m;
  for (const std::string& wanted : {std::string(), name}) {
    for (const NamedHeight& it : options.heights) {
      if (it.name == wanted) own.height = it.height;
    }
  }
  return own;
}

/// Names the pictures beside an output: "bodies.heavy.fit.png".
class PictureNames {
 public:
  explicit PictureNames(Path output) : output_(std::move(output)) {}

  Path claim(const std::string& about) {
    std::string safe = lower_case(about);
    const auto unsafe = [](unsigned char c) { return c <= ' ' || std::strchr("<>:\"/\\|?*", c); };
    std::ranges::replace_if(safe, unsafe, '_');
    return Path(output_).replace_extension() += to_path("." + names_.claim(safe) + ".png");
  }

 private:
  Path output_;
  UniqueNames names_;
};

std::string heat_picture(Scene scene, const Humanoid& body, const DesignReport& design) {
  set_shape(scene, std::array{MorphWeight{design.name, 1}});
  Warnings about_textures;  // None is drawn.
  const HeatSheetOptions options{
      .title = design.name, .scale = {"distance to the design", 0, 10, " mm"}, .roles = body.roles};
  return encode_image(draw_heat_sheet(scene, design.quality.gaps_mm, options, about_textures),
                      ImageFormat::png);
}

/// The first of the worst checks, in a sentence; empty if all pass.
std::pair<Status, std::string> complaint(const std::string& name, const MorphQuality& quality) {
  const CheckResult& worst = *std::ranges::max_element(quality.checks, {}, &CheckResult::status);
  if (worst.status <= Status::pass) return {};
  const std::string place = worst.places.empty() ? "" : ", and " + worst.places.front().what;
  return {worst.status, fmt::format("{}: {}{}; {}", name, worst.summary, place, worst.remedy)};
}

Scene load_input(const std::string& file, const ReadOptions& read, MorphReport& report,
                 Warnings& warnings) {
  Scene scene = load_scene(file, read, warnings);
  std::ranges::copy(scene.origin.files, std::back_inserter(report.inputs));
  return scene;
}

/// Runs a step, with the file's name before its Error and its warnings.
template <class Work>
auto about(const std::string& file, Warnings& warnings, const Work& work) {
  Warnings noted;
  auto result = with_context(file, [&] { return work(noted); });
  add_warnings(warnings, file, noted);
  return result;
}

void add_designs(Scene& scene, const MorphOptions& options, const ReadOptions& read,
                 const Path& output, MorphReport& report, Warnings& warnings) {
  const Humanoid body = require_humanoid(scene, {});
  const auto base = with_context(
      "the base", [&] { return morphing::morph_base(scene, body, options.fit_hands); });
  PictureNames names(output);
  Progress progress("fitting", options.designs.size());
  for (const NamedDesign& named : options.designs) {
    const Scene design = load_input(named.file, read, report, warnings);
    const DesignReport& made =
        report.designs.emplace_back(about(named.file, warnings, [&](Warnings& noted) {
          return add_design(scene, base, named.name, design, options_for(options, named.name),
                            noted);
        }));
    const auto [status, text] = complaint(named.name, made.quality);
    if (!text.empty()) (status == Status::fail ? report.failures : warnings).push_back(text);
    if (options.heat) {
      report.pictures.push_back(
          {names.claim(named.name + ".fit"), heat_picture(scene, body, made)});
    }
    progress.advance();
  }
}

}  // namespace

NamedDesign parse_design(std::string_view text) {
  const std::size_t equals = text.find('=');
  NamedDesign design{std::string(trim(text.substr(0, equals))),
                     std::string(text.substr(equals + 1))};
  if (equals == text.npos) {
    design.name = text.starts_with(builtin_prefix) ? std::string(text.substr(builtin_prefix.size()))
                                                   : to_string(to_path(text).stem());
  }
  if (design.name.empty() || design.file.empty()) {
    fail("\"{}\" lacks a name or a file; write a design as heavy=sculpt.obj", text);
  }
  if (design.name.find(',') != std::string::npos) {
    fail("\"{}\" has a comma, which --shape puts between names; give NAME=FILE without",
         design.name);
  }
  return design;
}

NamedHeight parse_design_height(std::string_view text) {
  using enum DesignHeight::Rule;
  const std::size_t equals = text.find('=');
  const std::string name(equals == text.npos ? "" : trim(text.substr(0, equals)));
  const std::string value = lower_case(trim(text.substr(equals + 1)));
  if (value == "keep") return {name, {own}};
  if (value == "base") return {name, {base}};
  return with_context("give keep, base or metres",
                      [&] { return NamedHeight{name, {stated, parse_number(value, 0.01f, 100)}}; });
}

MorphReport add_morphs(Scene& scene, const MorphOptions& options, const ReadOptions& read,
                       const Path& output, Warnings& warnings) {
  require_sense(options);
  std::vector<MorphWeight> shape;
  for (const Morph& morph : scene.morphs) {
    if (morph.kind == MorphKind::shape && morph.rest_weight != 0) {
      shape.push_back({morph.name, morph.rest_weight});
    }
  }
  if (!shape.empty()) set_shape(scene, {});

  MorphReport report{.inputs = scene.origin.files};
  if (!options.transfer.empty()) {
    const Scene source = load_input(options.transfer, read, report, warnings);
    report.transfer = about(options.transfer, warnings,
                            [&](Warnings& noted) { return transfer_morphs(scene, source, noted); });
    if (const std::optional<MorphQuality>& quality = report.transfer->quality) {
      const auto [status, text] = complaint(options.transfer, *quality);
      if (status == Status::fail) warn(warnings, "{}", text);
    }
  }
  if (!options.designs.empty()) add_designs(scene, options, read, output, report, warnings);
  if (const auto body = find_humanoid(scene).humanoid) assign_patches(scene, *body);
  if (!shape.empty()) set_shape(scene, shape);
  return report;
}

}  // namespace ossa

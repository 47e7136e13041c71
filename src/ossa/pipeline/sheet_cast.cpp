#include "ossa/pipeline/sheet_cast.h"

#include "ossa/base/text.h"
#include "ossa/humanoid/find.h"
#include "ossa/pipeline/animate.h"
#include "ossa/pipeline/frame.h"
#include "ossa/pipeline/sheet_heat.h"
#include "ossa/pipeline/skinning.h"
#include "ossa/render/studio.h"

namespace ossa {
namespace {

/// Pictures taller than this, and close-ups, get finer textures.
constexpr int large_cell_height = 560;
/// The lowest point's height is remarked on beyond this share of the actor's size: 5 mm on a
/// person.
constexpr float touching = 0.003f;

/// A file's name alone, unless another has it too.
std::string label_of(std::span<const SheetInput> inputs, std::size_t index) {
  const auto leaf = [](const SheetInput& it) { return to_string(to_path(it.name).filename()); };
  const std::string own = leaf(inputs[index]);
  return std::ranges::count(inputs, own, leaf) > 1 ? inputs[index].name : own;
}

NodeIndex find_joint(const Scene& scene, const RoleMap& roles, std::string_view name,
                     std::string_view flag) {
  if (name.empty()) return none;
  if (const NodeIndex node = find_node(scene, name); node != none) return node;
  if (const auto role = role_named(name); role && roles[*role] != none) return roles[*role];
  for (NodeIndex node = 0; node < std::ssize(scene.nodes); ++node) {
    if (node_label(scene, node) == name) return node;
  }
  fail("{}: no node or role is called \"{}\"; ossa info lists roles such as leftHand", flag, name);
}

/// A clip of one input.
struct Choice {
  std::size_t owner = 0;
  const Clip* clip = nullptr;

  bool operator==(const Choice&) const = default;
};

/// Without patterns, the first clip of all. A name that several inputs have is chosen once.
std::vector<Choice> choose_clips(std::span<const SheetInput> inputs,
                                 std::span<const std::string> patterns) {
  std::vector<Choice> chosen;
  for (std::size_t i = 0; patterns.empty() && i < inputs.size(); ++i) {
    if (!inputs[i].scene.clips.empty()) return {{i, inputs[i].scene.clips.data()}};
  }
  const auto choose = [&](Choice choice) {
    const auto repeats = [&](const Choice& it) {
      return it == choice || (it.owner != choice.owner && it.clip->name == choice.clip->name);
    };
    if (std::ranges::none_of(chosen, repeats)) chosen.push_back(choice);
  };
  for (const std::string& pattern : patterns) {
    std::vector<std::string> misses;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      try {
        for (const Clip* clip : match_clips(inputs[i].scene, {&pattern, 1})) choose({i, clip});
      } catch (const Error& error) {
        misses.push_back(fmt::format("{}: {}", inputs[i].name, error.what()));
      }
    }
    if (misses.size() == inputs.size()) fail("{}", join(misses, "; "));
  }
  return chosen;
}

/// The owner's clip on another input's body, or nothing if it cannot go there.
std::optional<Clip> borrow(const SheetInput& owner, const Clip& clip, SheetInput& input,
                           Warnings& warnings) {
  Scene motion = owner.scene, character = input.scene;
  motion.clips = {clip};
  try {
    animate(character, std::move(motion), {.drop_clips = true}, warnings);
    // Retargeting may free skin from a root joint; with the travel on the hips, it adds no node.
    input.scene.meshes = character.meshes;
    input.scene.skins = character.skins;
    character.clips.back().name = clip.name;
    return std::move(character.clips.back());
  } catch (const Error& error) {
    warn(warnings, "{} is drawn at rest, since it cannot take \"{}\" from {}: {}", input.name,
         clip.name, owner.name, error.what());
    return std::nullopt;
  }
}

std::vector<Showing> showings_of(std::span<SheetInput> inputs, const Choice& choice,
                                 Warnings& warnings) {
  std::vector<Showing> showings;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Showing& showing = showings.emplace_back(i);
    if (choice.clip == nullptr) continue;
    const std::vector<Clip>& clips = inputs[i].scene.clips;
    const auto own = std::ranges::find(clips, choice.clip->name, &Clip::name);
    if (own != clips.end()) {
      showing.clip = i == choice.owner ? *choice.clip : *own;
    } else {
      showing.clip = borrow(inputs[choice.owner], *choice.clip, inputs[i], warnings);
      showing.lender = label_of(inputs, choice.owner);
    }
  }
  return showings;
}

CastMember dress(const SheetInput& input, std::string label, const SheetOptions& options,
                 Warnings& warnings) {
  const Scene& scene = input.scene;
  const std::optional<Humanoid> body = find_humanoid(scene).humanoid;
  ActorOptions look{.bones = options.bones, .roles = body.value_or(Humanoid()).roles};
  const NodeIndex focus = find_joint(scene, look.roles, options.focus, "--focus");
  const bool fine = focus != none || (options.cell && options.cell->height > large_cell_height);
  look.paint = {.clay = options.clay, .max_texture = fine ? 2048 : 1024, .normal_maps = true};
  if (options.heat) {
    const NodeIndex joint = find_joint(scene, look.roles, options.heat->joint, "--heat");
    look.heat = make_heat(scene, body ? &*body : nullptr, *options.heat, joint, warnings);
  }
  return {input.name, std::move(label), make_actor(scene, look, warnings), focus};
}

std::string skinning_note(const Scene& scene) {
  if (scene.skinning == Skinning::linear) return {};
  return fmt::format("{} skinning", skinning_name(scene.skinning));
}

std::string join_present(std::vector<std::string> notes) {
  std::erase(notes, "");
  return join(notes);
}

}  // namespace

SheetCast assemble_cast(std::span<const SheetInput> given, const SheetOptions& options,
                        Warnings& warnings) {
  std::vector<SheetInput> inputs(given.begin(), given.end());
  std::vector<Choice> choices = choose_clips(inputs, options.clips);
  if (choices.empty()) choices.emplace_back();
  SheetCast cast;
  for (const Choice& choice : choices) cast.clips.push_back(showings_of(inputs, choice, warnings));
  float size_m = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Warnings noted;
    cast.members.push_back(with_context(
        inputs[i].name, [&] { return dress(inputs[i], label_of(inputs, i), options, noted); }));
    add_warnings(warnings, inputs[i].name, noted);
    size_m = std::max(size_m, cast.members.back().actor.size_m);
  }
  // One size gives them all one grid.
  for (CastMember& member : cast.members) member.actor.size_m = size_m;
  return cast;
}

Footage plan_showing(const SheetCast& cast, const Showing& showing) {
  const CastMember& member = cast.members[showing.member];
  return with_context(member.name, [&] {
    return plan_footage(member.actor, showing.clip.value_or(Clip()), showing.times_s, member.focus);
  });
}

float shared_range(const SheetCast& cast, std::span<const Footage> reels,
                   std::span<const Viewpoint> viewpoints, PixelSize cell) {
  float range = 0;
  for (std::size_t i = 0; i < reels.size(); ++i) {
    range = std::max(range, camera_range(cast.members[i].actor, reels[i], viewpoints, cell));
  }
  return range;
}

PixelSize fitting_cell(std::span<const std::vector<Footage>> reels,
                       std::span<const Viewpoint> viewpoints, int height) {
  float aspect = 0;
  for (const std::vector<Footage>& of_one_clip : reels) {
    for (const Footage& it : of_one_clip) aspect = std::max(aspect, aspect_for(it, viewpoints));
  }
  return {static_cast<int>(std::lround(height * std::clamp(aspect, 0.66f, 1.33f))), height};
}

std::vector<Viewpoint> viewpoints_of(std::span<const std::string> sides) {
  std::vector<Viewpoint> viewpoints(sides.size());
  std::ranges::transform(sides, viewpoints.begin(), viewpoint_named);
  return viewpoints;
}

Sheet titled_sheet(const SheetCast& cast, std::string_view side) {
  const auto& [name, label, actor, focus] = cast.members.front();
  const bool alone = cast.members.size() == 1;
  Sheet sheet{alone ? label : "At one scale",
              join_present({fmt::format("grid {:g} m", grid_spacing(actor.size_m)),
                            side.empty() ? "" : fmt::format("from the {}", side),
                            focus == none ? "" : "at " + node_label(actor.scene, focus),
                            alone ? skinning_note(actor.scene) : ""})};
  for (const CastMember& it : cast.members) {
    if (it.actor.heat.values) sheet.legend = it.actor.heat.scale;
  }
  return sheet;
}

SheetStrip headed_strip(const SheetCast& cast, const Showing& showing, std::string_view side) {
  const std::optional<Clip>& clip = showing.clip;
  std::string what = !clip ? "Rest pose" : clip->name.empty() ? "Unnamed clip" : clip->name;
  if (cast.members.size() == 1) {
    const std::string length = clip ? fmt::format("{:.2f} s", time_range(*clip).duration_s()) : "";
    return {what, join_present({std::string(side), length, clip && clip->loop ? "loop" : ""})};
  }
  if (clip && !showing.lender.empty()) what += " of " + showing.lender;
  const CastMember& member = cast.members[showing.member];
  return {member.label, join_present({what, std::string(side), skinning_note(member.actor.scene)})};
}

SheetCell captioned(Bitmap picture, const SheetCast& cast, const Showing& showing,
                    const Moment& moment) {
  const float size_m = cast.members[showing.member].actor.size_m;
  SheetCell cell{std::move(picture), showing.clip ? fmt::format("{:.2f} s", moment.time_s) : ""};
  if (std::abs(moment.lowest_m) > std::max(touching * size_m, 0.001f)) {
    cell.remark = std::abs(moment.lowest_m) < 1 ? fmt::format("{:+.0f} mm", 1000 * moment.lowest_m)
                                                : fmt::format("{:+.2f} m", moment.lowest_m);
    cell.alarming = moment.lowest_m < 0;
  }
  return cell;
}

DrawnClip drawn_clip(const SheetCast& cast, const Showing& showing, const Footage& footage) {
  DrawnClip drawn{.name = showing.clip ? showing.clip->name : "",
                  .times_s = showing.times_s,
                  .file = cast.members[showing.member].name};
  for (const Moment& moment : footage.moments) drawn.lowest_m.push_back(moment.lowest_m);
  return drawn;
}

}  // namespace ossa

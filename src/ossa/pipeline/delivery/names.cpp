#include "ossa/pipeline/delivery/names.h"

#include <map>
#include <set>

#include "ossa/base/text.h"

namespace ossa {
namespace {

constexpr std::string_view not_in_files = "<>:\"/\\|?* #%.";
/// Leaves room for a stem and side files' endings within the usual 255 bytes.
constexpr std::size_t max_file_part_bytes = 80;

struct Naming {
  std::string* name;
  std::string wanted;
};

std::string cleaned(std::string name, std::string_view reserved, std::string_view fallback) {
  const auto is_bad = [&](unsigned char c) {
    return c < ' ' || c == 0x7F || reserved.find(c) != std::string_view::npos;
  };
  std::ranges::replace_if(name, is_bad, '_');
  return name.empty() ? std::string(fallback) : name;
}

/// Gives each the name that it wants, or that with a number before any `ending`. Those that want
/// the name that they have choose first.
void assign(std::span<const Naming> namings, bool ignore_case, Change& change,
            std::string_view ending = "") {
  std::set<std::string> taken;
  const auto claim = [&](const std::string& name) {
    return taken.insert(ignore_case ? lower_case(name) : name).second;
  };
  std::vector<const Naming*> waiting;
  for (const Naming& naming : namings) {
    if (*naming.name != naming.wanted || !claim(naming.wanted)) waiting.push_back(&naming);
  }
  std::map<std::string, int> repeats;
  for (const Naming* naming : waiting) {
    std::string name = naming->wanted;
    const std::size_t end = name.size() - (name.ends_with(ending) ? ending.size() : 0);
    while (!claim(name)) {
      name = naming->wanted;
      name.insert(end, fmt::format("_{}", ++repeats[naming->wanted] + 1));
    }
    change.renamed.emplace_back(std::exchange(*naming->name, name), name);
  }
}

void rename(std::span<const Naming> namings, std::string_view what, const NameRules& rules,
            Changes& changes) {
  Change change{fmt::format("{}_names", what)};
  assign(namings, rules.ignores_case, change, rules.reads_hints ? "-loop" : "");
  if (change.renamed.empty()) return;
  const auto& [from, to] = change.renamed.front();
  change.text = fmt::format("{} names: {} changed, such as \"{}\" to \"{}\"", what,
                            change.renamed.size(), from, to);
  changes.push_back(std::move(change));
}

std::string node_name(const Node& node, NodeIndex index, const NameRules& rules) {
  std::string name = node.name;
  if (rules.drops_namespaces) name.erase(0, name.rfind(':') + 1);
  std::erase_if(name,
                [&](char c) { return rules.dropped_from_nodes.find(c) != std::string::npos; });
  const bool is_joint = node.kind != NodeKind::object;
  if (is_joint && !name.empty() && lower_case(name) == rules.not_a_joint) name = "root";
  return cleaned(name, rules.not_in_nodes,
                 fmt::format("{}_{}", is_joint ? "joint" : "node", index));
}

/// Whether Godot finds the hint at the end of the name, where it overlooks a copy's number.
bool has_hint(std::string_view name, std::string_view hint) {
  const std::string stem = lower_case(name.substr(0, name.find_last_not_of("0123456789_ ") + 1));
  return std::ranges::any_of(std::string_view("-_$"), [&](char mark) {
    return stem.ends_with(fmt::format("{}{}", mark, hint));
  });
}

/// A hint may be meant, so it is named rather than removed.
void warn_of_hints(const Scene& scene, Warnings& warnings) {
  for (const Node& node : scene.nodes) {
    if (node.kind != NodeKind::object) continue;
    for (const std::string_view hint : {"noimp", "col", "convcol", "colonly", "convcolonly", "occ",
                                        "occonly", "navmesh", "rigid", "vehicle", "wheel"}) {
      if (!has_hint(node.name, hint)) continue;
      warn(warnings, "Godot takes \"{}\" in node \"{}\" as an order to convert or drop it", hint,
           node.name);
    }
  }
}

/// Templates know morphs by name.
void follow_morph_names(Scene& scene, std::span<const Morph> before) {
  for (BodyTemplate& figure : scene.templates) {
    for (MorphWeight& part : figure.shape) {
      const auto old = std::ranges::find(before, part.morph, &Morph::name);
      if (old != before.end()) part.morph = scene.morphs[old - before.begin()].name;
    }
  }
}

}  // namespace

void fit_names(Scene& scene, const NameRules& rules, Changes& changes, Warnings& warnings) {
  std::vector<Naming> nodes;
  for (const bool objects : {false, true}) {
    for (NodeIndex i = 0; i < std::ssize(scene.nodes); ++i) {
      Node& node = scene.nodes[i];
      if ((node.kind == NodeKind::object) != objects) continue;
      nodes.push_back({&node.name, node_name(node, i, rules)});
    }
  }
  rename(nodes, "node", rules, changes);
  if (rules.reads_hints) warn_of_hints(scene, warnings);

  // Other engines find a morph by its place in its mesh, so its name may be anything.
  const std::vector<Morph> before = scene.morphs;
  std::vector<Naming> morphs;
  for (Morph& morph : scene.morphs) {
    if (rules.not_in_morphs.empty()) break;
    morphs.push_back({&morph.name, cleaned(morph.name, rules.not_in_morphs, "morph")});
  }
  rename(morphs, "morph", rules, changes);
  follow_morph_names(scene, before);

  std::vector<Naming> clips;
  for (Clip& clip : scene.clips) {
    std::string name = cleaned(clip.name, rules.not_in_clips, "clip");
    if (rules.reads_hints && clip.loop && !has_hint(name, "loop") && !has_hint(name, "cycle")) {
      name += "-loop";
    }
    clips.push_back({&clip.name, name});
  }
  rename(clips, "clip", rules, changes);
}

std::vector<std::string> clip_file_names(const Scene& scene) {
  std::vector<std::string> names(scene.clips.size());
  std::ranges::transform(scene.clips, names.begin(), &Clip::name);
  std::vector<Naming> namings;
  for (std::string& name : names) {
    std::size_t end = std::min(name.size(), max_file_part_bytes);
    while (end > 0 && (name[end] & 0xC0) == 0x80) --end;  // Never within a character.
    namings.push_back({&name, cleaned(name.substr(0, end), not_in_files, "clip")});
  }
  Change unreported;
  assign(namings, true, unreported);
  return names;
}

}  // namespace ossa

#include "ossa/base/text.h"
#include "ossa/formats/stated_skin.h"
#include "ossa/formats/usd/reading.h"
#include "ossa/formats/usd/usd.h"
#include "ossa/model/edit.h"
#include "ossa/model/validate.h"

namespace ossa::usd {
namespace {

using glm::dmat4;

bool is_any_of(const std::string& type, std::initializer_list<std::string_view> types) {
  return std::ranges::count(types, type) > 0;
}

Transform local_transform(Reading& in, const dmat4& given) {
  constexpr float tolerance = 1e-3f;
  const Mat4 matrix = in.space.matrix(given);
  const Transform local = to_transform(matrix);
  const Mat4 rebuilt = to_matrix(local);
  for (int axis = 0; axis < 3; ++axis) {
    if (distance(rebuilt[axis], matrix[axis]) > tolerance * length(matrix[axis])) {
      in.lost.emplace("shear in transforms");
    }
  }
  return local;
}

/// Wrappers that USD asks for get no node unless they move, or each round trip would add some.
bool needs_node(const Reading& in, const Prim& prim) {
  if (find_property(prim, transform_property) != nullptr || prim.resets_transform) return true;
  if (prim.type == "Xform")
    return &prim != &in.stage.prims.front() || !in.children.contains(prim.path);
  return prim.type == "Mesh";
}

/// A Skeleton beside this one that plays the same joints alike, and differs in its binds at most.
const Skeleton* twin_of(const Reading& in, const Prim& prim) {
  for (const auto& [path, skeleton] : in.skeletons) {
    const auto same = [&, &other = *in.find(path)](std::string_view name) {
      return in.inherited(prim, name) == in.inherited(other, name);
    };
    if (parent_of(path) == parent_of(prim.path) && !in.nodes.contains(path) &&
        !in.nodes.contains(prim.path) && same("joints") && same("restTransforms") &&
        same("skel:animationSource")) {
      return &skeleton;
    }
  }
  return nullptr;
}

void add_joints(Reading& in, const Prim& prim, NodeIndex parent, Skeleton& skeleton) {
  const std::size_t count = skeleton.joint_paths.size();
  const std::vector<dmat4> rests = get_all<dmat4>(prim, "restTransforms");
  const std::vector<std::string>& names = value_of(prim, "jointNames").texts;
  const std::vector<std::string>& notes = value_of(prim, joint_notes_property).texts;
  if (rests.size() != count && skeleton.binds.size() != count) {
    fail("has {} joints but {} restTransforms", count, rests.size());
  }
  std::map<std::string_view, std::size_t> seen;
  for (std::size_t j = 0; j < count; ++j) {
    // A joint's parent is the nearest part of its path that is a joint.
    const std::string& path = skeleton.joint_paths[j];
    if (const auto child = seen.lower_bound(path + '/');
        child != seen.end() && child->first.starts_with(path + '/')) {
      fail("lists the joint {} before its parent, which UsdSkel forbids", child->first);
    }
    std::string_view above = parent_of(path);
    while (!above.empty() && !seen.contains(above)) above = parent_of(above);
    const bool is_top = above.empty();
    const dmat4 rest = rests.size() == count ? rests[j]
                       : is_top ? skeleton.binds[j]
                                : inverse(skeleton.binds[seen[above]]) * skeleton.binds[j];
    skeleton.joints.push_back(
        add_node(in.scene, {valid_utf8(names.size() == count ? names[j] : leaf_of(path)),
                            is_top ? parent : skeleton.joints[seen[above]],
                            local_transform(in, rest), NodeKind::joint}));
    seen[path] = j;
    if (notes.size() == count && !notes[j].empty()) in.notes.nodes[skeleton.joints[j]] = notes[j];
  }
}

void read_roles(Reading& in, const Prim& prim, const Skeleton& skeleton) {
  for (const Role role : all_roles) {
    const auto stated = prim.custom_data.find(fmt::format("humanoid:{}", role_name(role)));
    if (stated == prim.custom_data.end()) continue;
    const auto joint = std::ranges::find(skeleton.joint_paths, stated->second);
    if (joint == skeleton.joint_paths.end()) {
      warn(in.warnings, "the humanoid map names no joint of {} for {}", prim.path, role_name(role));
      continue;
    }
    if (!in.scene.declared_roles) in.scene.declared_roles.emplace();
    (*in.scene.declared_roles)[role] = skeleton.joints[joint - skeleton.joint_paths.begin()];
  }
}

void read_skeleton(Reading& in, const Prim& prim, NodeIndex parent) {
  Skeleton skeleton{value_of(prim, "joints").texts, {}, get_all<dmat4>(prim, "bindTransforms")};
  if (in.scene.nodes.size() + skeleton.joint_paths.size() > max_nodes) {
    fail("has more than the limit of {} nodes", max_nodes);
  }
  if (const Skeleton* twin = twin_of(in, prim)) {
    skeleton.joints = twin->joints;
    skeleton.owner = twin->owner;
  } else {
    skeleton.owner = prim.path;
    add_joints(in, prim, parent, skeleton);
  }
  read_roles(in, prim, skeleton);
  in.skeletons[prim.path] = std::move(skeleton);
}

void read_nodes(Reading& in) {
  std::map<std::string_view, NodeIndex> nearest_node{{"", none}};
  for (const Prim& prim : in.stage.prims) {
    NodeIndex node = prim.resets_transform ? none : nearest_node[parent_of(prim.path)];
    if (needs_node(in, prim)) {
      const Transform rest = local_transform(in, get(prim, transform_property, dmat4(1)));
      node = in.nodes[prim.path] = add_node(in.scene, {valid_utf8(name_of(prim)), node, rest});
      if (prim.custom_data.contains(note_key)) in.notes.nodes[node] = prim.custom_data.at(note_key);
    }
    nearest_node[prim.path] = node;
    if (prim.type == "Skeleton") with_context(prim.path, [&] { read_skeleton(in, prim, node); });
    if (!is_any_of(prim.type, {"", "Scope", "Xform", "Mesh", "GeomSubset", "SkelRoot", "Skeleton",
                               "SkelAnimation", "BlendShape", "Material", "Shader", "NodeGraph"})) {
      in.lost.insert(prim.type + " prims");
    }
  }
}

/// Whether a renderer would leave the prim out of a final picture.
bool is_hidden(const Reading& in, const Prim& prim) {
  std::string purpose;  // The nearest that is stated counts, while any ancestor can hide.
  for (const Prim* at = &prim; at != nullptr; at = in.find(parent_of(at->path))) {
    if (text_of(*at, "visibility") == "invisible" || at->type == "PointInstancer") return true;
    if (purpose.empty()) purpose = text_of(*at, "purpose");
  }
  return is_any_of(purpose, {"guide", "proxy"});
}

void read_meshes(Reading& in) {
  for (const Prim& prim : in.stage.prims) {
    const Property* visibility = find_property(prim, "visibility");
    if (visibility != nullptr && visibility->samples.size() > 1)
      in.lost.emplace("animated visibility");
    if (prim.type != "Mesh") continue;
    if (is_hidden(in, prim)) {
      in.lost.emplace("invisible, guide and proxy meshes");
    } else {
      with_context(prim.path, [&] { read_mesh(in, prim, in.nodes[prim.path]); });
    }
  }
}

}  // namespace

Scene to_scene(const Stage& stage, Warnings& warnings) {
  Reading in{stage, warnings, {static_cast<float>(stage.metres_per_unit), stage.up_axis == "Z"}};
  if (!std::isnormal(in.space.metres) || in.space.metres < 0 ||
      !(stage.time_codes_per_second > 0)) {
    fail("metersPerUnit and timeCodesPerSecond must be above zero");
  }
  for (const Prim& prim : stage.prims) {
    if (std::ranges::count(prim.path, '/') > max_depth) {
      fail("is nested deeper than the limit of {}", max_depth);
    }
    in.prims[prim.path] = &prim;
    in.children[parent_of(prim.path)].push_back(&prim);
  }
  read_nodes(in);
  read_meshes(in);
  if (in.scene.nodes.empty()) {
    fail(
        "has no meshes, skeletons or transforms; is it cut off, or is a file that it needs "
        "missing?");
  }
  settle_skinning(in.scene);
  apply_rig_notes(in.notes, in.scene, warnings);
  read_clips(in);
  if (!in.lost.empty()) {
    warn(warnings, "these are not read: {}", join(std::vector(in.lost.begin(), in.lost.end())));
  }
  in.scene.origin.facts = {{"units", fmt::format("{} m", in.space.metres)},
                           {"up", in.space.z_up ? "+Z" : "+Y"}};
  return std::move(in.scene);
}

}  // namespace ossa::usd

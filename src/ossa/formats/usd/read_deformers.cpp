#include "ossa/base/text.h"
#include "ossa/formats/stated_skin.h"
#include "ossa/formats/usd/reading.h"

namespace ossa::usd {
namespace {

using glm::dmat4;

/// The position in the skeleton of each joint that the mesh's indices count.
std::vector<int> joint_order(const Reading& in, const Prim& prim, const Skeleton& skeleton) {
  const std::vector<std::string>& own = in.inherited(prim, "skel:joints").texts;
  std::map<std::string_view, int> positions;
  for (int j = 0; j < std::ssize(skeleton.joint_paths); ++j) positions[skeleton.joint_paths[j]] = j;
  std::vector<int> order;
  for (const std::string& path : own.empty() ? skeleton.joint_paths : own) {
    order.push_back(positions.contains(path) ? positions[path] : none);
  }
  return order;
}

/// The mesh's own bind transform goes into the inverse binds. Meshes that agree share a skin.
SkinIndex skin_for(Reading& in, const Prim& prim, const Skeleton& skeleton) {
  if (skeleton.binds.size() != skeleton.joints.size()) {
    fail("its skeleton has {} joints but {} bindTransforms", skeleton.joints.size(),
         skeleton.binds.size());
  }
  const auto stated = items_of<dmat4>(in.inherited(prim, "primvars:skel:geomBindTransform"));
  Skin skin{.joints = skeleton.joints};
  for (const dmat4& bind : skeleton.binds) {
    const dmat4 inverse_bind = determinant(bind) == 0 ? dmat4(1) : inverse(bind);
    skin.inverse_binds.push_back(
        in.space.matrix(stated.empty() ? inverse_bind : inverse_bind * stated.front()));
  }
  std::vector<Skin>& skins = in.scene.skins;
  const auto same = std::ranges::find_if(skins, [&](const Skin& other) {
    return other.joints == skin.joints && other.inverse_binds == skin.inverse_binds;
  });
  const SkinIndex index = same - skins.begin();
  if (same == skins.end()) skins.push_back(std::move(skin));
  return index;
}

/// The numbers of a primvar of the skin, `width` to an element, with any indices applied.
std::vector<double> flattened(const Prim& holder, const std::string& name, std::size_t width) {
  const std::vector<double>& numbers = value_of(holder, name).numbers;
  std::vector<double> flat;
  for (const std::uint32_t index : get_indices(holder, name + ":indices", numbers.size() / width)) {
    flat.insert(flat.end(), &numbers[index * width], &numbers[index * width] + width);
  }
  return flat.empty() ? numbers : flat;
}

/// Adds to a vertex's influences, which begin at `first`; a joint may be listed twice.
void add_influence(std::vector<Influence>& items, std::size_t first, Influence added) {
  const auto own = std::span(items).subspan(first);
  const auto same = std::ranges::find(own, added.joint, &Influence::joint);
  if (same == own.end()) {
    items.push_back(added);
  } else {
    same->weight += added.weight;
  }
}

/// One for each point, or none for a linear skin.
std::vector<float> read_dual_shares(const Reading& in, const Prim& prim, std::size_t point_count) {
  const auto& method = in.inherited(prim, "primvars:skel:skinningMethod").texts;
  if (!method.empty() && method.front() == "dualQuaternion") return std::vector(point_count, 1.0f);
  std::vector<float> shares = get_all<float>(prim, dual_shares_property);
  const auto is_share = [](float it) { return it >= 0 && it <= 1; };
  if (shares.empty() || (shares.size() == point_count && std::ranges::all_of(shares, is_share))) {
    return shares;
  }
  warn(in.warnings, "{} is skinned linearly: {} is not {} numbers from 0 to 1", prim.path,
       dual_shares_property, point_count);
  return {};
}

void read_skin(Reading& in, const Prim& prim, const Skeleton& skeleton, std::size_t point_count,
               NodeIndex node) {
  const std::string joints_name = "primvars:skel:jointIndices";
  const std::string weights_name = "primvars:skel:jointWeights";
  if (in.inherited(prim, joints_name).empty() || in.inherited(prim, weights_name).empty()) return;
  const Property& layout = *find_property(*in.holder(prim, joints_name), joints_name);
  const std::size_t width = std::max(layout.element_size, 1);
  const bool rigid = layout.interpolation.empty() || layout.interpolation == "constant";
  const std::vector<double> joints = flattened(*in.holder(prim, joints_name), joints_name, width);
  const std::vector<double> weights =
      flattened(*in.holder(prim, weights_name), weights_name, width);
  if (const std::size_t needed = width * (rigid ? 1 : point_count);
      joints.size() != needed || weights.size() != needed) {
    fail("has {} jointIndices and {} jointWeights where {} are needed", joints.size(),
         weights.size(), needed);
  }
  const std::vector<int> order = joint_order(in, prim, skeleton);
  const auto add_influences = [&](std::size_t point, std::vector<Influence>& items) {
    const std::size_t first = items.size();
    double sum = 0;
    for (std::size_t i = point * width; i < (point + 1) * width; ++i) {
      if (weights[i] <= 0) continue;
      if (!(joints[i] >= 0 && joints[i] < static_cast<double>(order.size())) ||
          order[static_cast<std::size_t>(joints[i])] == none) {
        fail("jointIndices: {} is no joint of its skeleton", joints[i]);
      }
      const auto joint = static_cast<std::uint32_t>(order[static_cast<std::size_t>(joints[i])]);
      add_influence(items, first, {joint, static_cast<float>(weights[i])});
      sum += weights[i];
    }
    for (Influence& it : std::span(items).subspan(first)) it.weight /= static_cast<float>(sum);
    return static_cast<float>(sum);
  };
  const std::vector<float> shares = read_dual_shares(in, prim, point_count);
  for (Surface& surface : in.scene.meshes[in.scene.nodes[node].mesh].surfaces) {
    std::vector<std::uint32_t> first{0};
    std::vector<Influence> items;
    std::vector<float> sums;
    for (const std::uint32_t point : surface.source_vertices) {
      sums.push_back(add_influences(rigid ? 0 : point, items));
      first.push_back(items.size());
    }
    surface.influences = {std::move(first), std::move(items), sums_worth_stating(std::move(sums))};
    if (!shares.empty()) surface.dual_shares = by_vertex(surface, shares);
  }
  in.scene.nodes[node].skin = skin_for(in, prim, skeleton);
}

/// Adds a target from one list of offsets. `rows` gives each point's place in the list, or `none`.
void add_target(Reading& in, const Prim& shape, const std::string& name, std::span<const int> rows,
                std::size_t row_count, Mesh& mesh) {
  const std::vector<Vec3> offsets = get_all<Vec3>(shape, name);
  const std::vector<Vec3> turns =
      get_all<Vec3>(shape, name == "offsets" ? "normalOffsets" : name + ":normalOffsets");
  if (!offsets.empty() && offsets.size() != row_count) {
    fail("{}: {} has {} values where {} are needed", shape.path, name, offsets.size(), row_count);
  }
  for (Surface& surface : mesh.surfaces) {
    const bool has_normals = !surface.normals.empty() && turns.size() == row_count;
    std::vector<VertexIndex> vertices;
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    for (VertexIndex v = 0; v < surface.positions.size() && !offsets.empty(); ++v) {
      const int row = rows[surface.source_vertices[v]];
      if (row == none) continue;
      if (offsets[row] == Vec3(0) && (!has_normals || turns[row] == Vec3(0))) continue;
      vertices.push_back(v);
      positions.push_back(in.space.position(offsets[row]));
      if (has_normals) normals.push_back(in.space.direction(turns[row]));
    }
    surface.deltas.push_back({std::move(vertices), std::move(positions), std::move(normals)});
  }
}

void read_shape(Reading& in, const Prim& shape, MorphIndex morph, std::size_t point_count,
                Mesh& mesh) {
  const std::vector<std::uint32_t> points = get_indices(shape, "pointIndices", point_count);
  const std::size_t row_count = points.empty() ? point_count : points.size();
  std::vector<int> rows(point_count, none);
  for (int row = 0; row < row_count; ++row) rows[points.empty() ? row : points[row]] = row;

  std::map<float, std::string> stops{{1, "offsets"}};
  for (const auto& [name, property] : shape.properties) {
    const auto weight = static_cast<float>(property.weight);
    if (name.starts_with("inbetweens:") && std::isnormal(weight)) stops.try_emplace(weight, name);
  }
  for (const auto& [weight, name] : stops) {
    mesh.targets.push_back({morph, weight});
    add_target(in, shape, name, rows, row_count, mesh);
  }
}

void read_shapes(Reading& in, const Prim& prim, const std::string& skeleton,
                 std::size_t point_count, Mesh& mesh) {
  const std::vector<std::string>& tokens = value_of(prim, "skel:blendShapes").texts;
  const std::vector<std::string>& paths = value_of(prim, "skel:blendShapeTargets").texts;
  if (tokens.size() != paths.size()) {
    fail("names {} blend shapes but has {} targets", tokens.size(), paths.size());
  }
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Prim* shape = in.find(paths[i]);
    if (shape == nullptr) fail("its blend shape {} does not exist", paths[i]);
    const auto [entry, is_new] = in.morphs[skeleton].try_emplace(tokens[i], in.scene.morphs.size());
    if (is_new) {
      const auto name = shape->custom_data.find("ossa:name");
      in.scene.morphs.push_back(
          {valid_utf8(name == shape->custom_data.end() ? tokens[i] : name->second)});
    }
    if (shape->custom_data.contains(note_key)) {
      in.notes.morphs[entry->second] = shape->custom_data.at(note_key);
    }
    read_shape(in, *shape, entry->second, point_count, mesh);
  }
}

}  // namespace

void read_deformers(Reading& in, const Prim& prim, std::size_t point_count, NodeIndex node) {
  const std::vector<std::string>& bound = in.inherited(prim, "skel:skeleton").texts;
  const auto skeleton = bound.empty() ? in.skeletons.end() : in.skeletons.find(bound.front());
  const bool found = skeleton != in.skeletons.end();
  if (found) read_skin(in, prim, skeleton->second, point_count, node);
  if (!found && !bound.empty()) {
    warn(in.warnings, "{} is not skinned: there is no skeleton {}", prim.path, bound.front());
  }
  read_shapes(in, prim, found ? skeleton->second.owner : "", point_count,
              in.scene.meshes[in.scene.nodes[node].mesh]);
}

}  // namespace ossa::usd

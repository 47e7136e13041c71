#include <nlohmann/json.hpp>

#include "ossa/body/anny/wheel.h"

namespace ossa::anny {
namespace {

using Json = nlohmann::json;

template <class Use>
void with_json(const Wheel& wheel, std::string_view name, const Use& use) {
  const std::string text = wheel.read(name);
  with_context(name, [&] {
    try {
      use(Json::parse(text));
    } catch (const Json::exception& error) {
      fail("{}", error.what());
    }
  });
}

std::vector<VertexIndex> read_bone_end(const Json& end, const Model& model) {
  const std::string strategy = end.at("strategy");
  if (strategy == "CUBE") return points_of(quads_of(model, end.at("cube_name").get<std::string>()));
  const Json listed =
      strategy == "VERTEX" ? Json::array({end.at("vertex_index")}) : end.at("vertex_indices");
  std::vector<VertexIndex> points;
  for (const Json& point : listed) points.push_back(checked_index(point, model.points.size()));
  return points;
}

/// ANNY's rig is MakeHuman's without the breasts, and with only the eyes of the face.
bool is_kept(std::string_view name, bool in_face) {
  return in_face ? name.starts_with("eye.") : !name.starts_with("breast.");
}

/// ANNY hangs each toe from the foot. Motion has one joint for all five, so the others hang from
/// the middle toe here, and bend with it.
std::string parent_of(const std::string& name, const Json& bone) {
  const std::string parent = bone.value("parent", "");
  const bool is_outer_toe = parent.starts_with("foot.") && !name.starts_with("toe3");
  return is_outer_toe ? fmt::format("toe3-1.{}", name.back()) : parent;
}

/// For each of MakeHuman's bones, the kept one that takes its skin: itself or an ancestor.
using Heirs = std::map<std::string, int>;

void add_bones(const Json& rig, const std::string& parent, bool in_face, Heirs& heirs,
               Model& model) {
  const int above = parent.empty() ? none : heirs.at(parent);
  for (const auto& [name, bone] : rig.items()) {
    if (parent_of(name, bone) != parent || name.empty()) continue;
    heirs[name] = above;
    if (is_kept(name, in_face)) {
      heirs[name] = model.bones.size();
      model.bones.push_back({name, above, read_bone_end(bone.at("head"), model),
                             read_bone_end(bone.at("tail"), model), bone.at("roll")});
    }
    add_bones(rig, name, in_face || name == "head", heirs, model);
  }
}

void add_skin(const Json& weights, const Heirs& heirs, Model& model) {
  model.weights.resize(model.points.size());
  for (const auto& [name, heir] : heirs) {
    if (!weights.contains(name)) continue;
    for (const Json& pair : weights[name]) {
      add_weight(model.weights[checked_index(pair.at(0), model.points.size())], heir, pair.at(1));
    }
  }
}

}  // namespace

void read_rig(const Wheel& wheel, Model& model) {
  Heirs heirs;
  with_json(wheel, "mpfb2/rigs/standard/rig.default.json",
            [&](const Json& rig) { add_bones(rig, "", false, heirs, model); });
  // MakeHuman's root starts on the skin of the back. ANNY moves it to its tail, in the pelvis.
  Bone& root = model.bones[bone_named(model, "root")];
  root.head = root.tail;
  with_json(wheel, "mpfb2/rigs/standard/weights.default.json",
            [&](const Json& file) { add_skin(file.at("weights"), heirs, model); });
}

std::vector<OppositeTargets> read_opposites(const Wheel& wheel) {
  std::vector<OppositeTargets> found;
  with_json(wheel, "mpfb2/targets/target.json", [&](const Json& regions) {
    for (const auto& [region, listing] : regions.items()) {
      if (region == "genitals") continue;  // As in ANNY.
      for (const Json& category : listing.at("categories")) {
        const Json opposites = category.value("opposites", Json::object());
        for (const std::string side : {"left", "right", "unsided"}) {
          OppositeTargets pair{region, opposites.value("positive-" + side, ""),
                               opposites.value("negative-" + side, "")};
          if (!pair.more.empty() && !pair.less.empty()) found.push_back(std::move(pair));
        }
      }
    }
  });
  return found;
}

}  // namespace ossa::anny

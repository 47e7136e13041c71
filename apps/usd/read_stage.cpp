#include <mutex>
#include <set>

#include <pxr/base/plug/plugin.h>
#include <pxr/base/plug/registry.h>
#include <pxr/base/tf/diagnosticMgr.h>
#include <pxr/base/work/threadLimits.h>
#include <pxr/usd/ar/asset.h>
#include <pxr/usd/ar/defaultResolver.h>
#include <pxr/usd/ar/defineResolver.h>
#include <pxr/usd/usd/primRange.h>
#include <pxr/usd/usd/variantSets.h>
#include <pxr/usd/usdGeom/metrics.h>
#include <pxr/usd/usdGeom/xformable.h>
#include <pxr/usd/usdShade/materialBindingAPI.h>

#include "ossa/base/error.h"
#include "ossa/base/text.h"
#include "usd/files.h"
#include "usd/values.h"

namespace ossa::usd {

/// What OpenUSD did and said, from any of its threads. It makes the resolver itself, so the two
/// can meet only in a global.
struct Log : pxr::TfDiagnosticMgr::Delegate {
  std::mutex lock;
  std::vector<std::string> allowed_folders;
  std::set<std::string> opened;
  std::set<std::string> refused;
  std::vector<std::string> errors;
  std::set<std::string> warnings;

  void IssueError(const pxr::TfError& error) override {
    const std::scoped_lock held(lock);
    errors.push_back(error.GetCommentary());
  }
  void IssueWarning(const pxr::TfWarning& warning) override {
    const std::scoped_lock held(lock);
    warnings.insert(warning.GetCommentary());
  }
  void IssueStatus(const pxr::TfStatus&) override {}
  void IssueFatalError(const pxr::TfCallContext&, const std::string&) override { std::abort(); }
} the_log;

/// Every file that OpenUSD opens passes through here, whichever kind of arc or value names it.
class ConfinedResolver : public pxr::ArDefaultResolver {
  std::shared_ptr<pxr::ArAsset> _OpenAsset(const pxr::ArResolvedPath& resolved) const override {
    const std::scoped_lock held(the_log.lock);
    const Path path = to_path(resolved.GetPathString());
    const auto holds = [&](const std::string& folder) { return is_inside(path, to_path(folder)); };
    // OpenUSD keeps its own schemas in layers too.
    const bool is_own = path.filename() == "generatedSchema.usda" && is_plugin_resource(path);
    if (!is_own && std::ranges::none_of(the_log.allowed_folders, holds)) {
      the_log.refused.insert(resolved);
      return nullptr;
    }
    if (!is_regular_file(path)) return nullptr;  // Reading a pipe would never end.
    if (!is_own) the_log.opened.insert(resolved);
    return ArDefaultResolver::_OpenAsset(resolved);
  }

  static bool is_plugin_resource(const Path& path) {
    return std::ranges::any_of(pxr::PlugRegistry::GetInstance().GetAllPlugins(), [&](auto& plugin) {
      return is_same_file(path.parent_path(), to_path(plugin->GetResourcePath()));
    });
  }
};

namespace {

using pxr::TfToken;
using pxr::UsdPrim;
using pxr::UsdTimeCode;
using pxr::VtValue;

/// References can multiply a small file into any number of prims or frames.
constexpr std::size_t max_prims = 1'000'000;
constexpr double max_frames = 1'000'000;

/// OpenUSD takes a resolver only from a plug-in's description. With no library named, it looks for
/// the type in the running program.
void install_resolver(const Path& scratch) {
  const Path description = scratch / "plugInfo.json";
  write_file(description, R"({"Plugins": [{"Name": "ossa", "Type": "resource", "Info": {"Types":
      {"ossa::usd::ConfinedResolver": {"bases": ["ArDefaultResolver"]}}}}]})");
  pxr::PlugRegistry::GetInstance().RegisterPlugins(to_string(description));
  pxr::Ar_DefineResolver<ConfinedResolver, pxr::ArDefaultResolver>();
  pxr::ArSetPreferredResolver("ossa::usd::ConfinedResolver");
  if (dynamic_cast<ConfinedResolver*>(&pxr::ArGetUnderlyingResolver()) == nullptr) {
    fail("OpenUSD did not accept the resolver that keeps it inside the file's folder");
  }
}

template <class T>
std::span<const T> items_of(const VtValue& value) {
  if (value.IsHolding<T>()) return {&value.UncheckedGet<T>(), 1};
  if (!value.IsHolding<pxr::VtArray<T>>()) return {};
  const auto& array = value.UncheckedGet<pxr::VtArray<T>>();
  return {array.cdata(), array.size()};
}

Value unpack(VtValue packed) {
  // Exporters also write UVs and points in double or half precision.
  if (packed.CanCast<pxr::VtArray<pxr::GfVec2f>>()) packed.Cast<pxr::VtArray<pxr::GfVec2f>>();
  if (packed.CanCast<pxr::VtArray<pxr::GfVec3f>>()) packed.Cast<pxr::VtArray<pxr::GfVec3f>>();
  Value value;
  for (const auto& token : items_of<TfToken>(packed)) value.texts.push_back(token.GetString());
  for (const auto& text : items_of<std::string>(packed)) value.texts.push_back(text);
  for (const auto& asset : items_of<pxr::SdfAssetPath>(packed)) {
    const std::string& found = asset.GetResolvedPath();
    value.texts.push_back(found.empty() ? asset.GetAssetPath() : found);
  }
  any_numeric_type([&]<class N>(N) {
    const auto items = items_of<typename N::Type>(packed);
    const auto* first = reinterpret_cast<const typename N::Scalar*>(items.data());
    value.numbers.assign(first, first + items.size() * N::width);
    return !items.empty();
  });
  return value;
}

Property read_attribute(const pxr::UsdAttribute& attribute, bool all_samples) {
  const auto value_at = [&](UsdTimeCode time) {
    VtValue packed;
    attribute.Get(&packed, time);
    return unpack(std::move(packed));
  };
  Property property{attribute.GetTypeName().GetAsToken(), value_at(UsdTimeCode::Default())};
  std::vector<double> times;
  attribute.GetTimeSamples(&times);
  if (!all_samples && times.size() > 2) times = {times.front(), times[times.size() / 2]};
  for (const double time : times) property.samples.push_back({time, value_at(time)});
  // A lone sample holds at all times, so nobody sees the default. An animation's is its rest pose.
  if (!all_samples && times.size() == 1) property.value = property.samples.front().value;
  if (pxr::SdfPathVector sources; attribute.GetConnections(&sources) && !sources.empty()) {
    property.source = sources.front().GetString();
  }
  if (TfToken kind; attribute.GetMetadata(TfToken("interpolation"), &kind)) {
    property.interpolation = kind;
  }
  attribute.GetMetadata(TfToken("elementSize"), &property.element_size);
  if (float weight = 0; attribute.GetMetadata(TfToken("weight"), &weight)) property.weight = weight;
  return property;
}

Property read_relationship(const pxr::UsdRelationship& relationship) {
  Property property{"rel"};
  pxr::SdfPathVector targets;
  relationship.GetForwardedTargets(&targets);
  for (const pxr::SdfPath& target : targets) property.value.texts.push_back(target.GetString());
  return property;
}

/// Whether blending translation, rotation and scale between samples follows these operations.
/// Euler angles and pivots take another path, and need a sample on every frame.
bool blends_like_a_node(const std::vector<pxr::UsdGeomXformOp>& operations) {
  using Op = pxr::UsdGeomXformOp;
  constexpr std::array order{Op::TypeTranslate, Op::TypeOrient, Op::TypeScale, Op::TypeTransform};
  auto next = order.begin();
  for (const Op& operation : operations) {
    next = std::find(next, order.end(), operation.GetOpType());
    if (next++ == order.end()) return false;
  }
  return true;
}

std::vector<double> transform_times(const pxr::UsdGeomXformable& xformable,
                                    const std::vector<pxr::UsdGeomXformOp>& operations) {
  std::vector<double> times;
  xformable.GetTimeSamples(&times);
  const pxr::UsdStageWeakPtr stage = xformable.GetPrim().GetStage();
  if (std::ranges::any_of(operations, [](const auto& op) { return op.GetAttr().HasSpline(); })) {
    times.insert(times.end(), {stage->GetStartTimeCode(), stage->GetEndTimeCode()});
  } else if (times.empty() || blends_like_a_node(operations)) {
    return times;
  }
  const auto [first, last] = std::ranges::minmax(times);
  const double step = stage->GetTimeCodesPerSecond() / stage->GetFramesPerSecond();
  const double frames = (last - first) / step;
  if (!(frames >= 0 && frames <= max_frames)) {
    fail("{} moves for more than the limit of {} frames", xformable.GetPath().GetString(),
         max_frames);
  }
  for (int frame = 1; frame < frames; ++frame) times.push_back(first + frame * step);
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  return times;
}

void read_transform(const UsdPrim& source, Prim& prim) {
  const pxr::UsdGeomXformable xformable(source);
  if (!xformable) return;
  const auto operations = xformable.GetOrderedXformOps(&prim.resets_transform);
  if (operations.empty()) return;
  const auto matrix_at = [&](UsdTimeCode time) {
    pxr::GfMatrix4d matrix(1);
    pxr::UsdGeomXformable::GetLocalTransformation(&matrix, operations, time);
    return Value{{matrix.data(), matrix.data() + 16}};
  };
  Property& property = prim.properties[transform_property];
  for (const double time : transform_times(xformable, operations)) {
    property.samples.push_back({time, matrix_at(time)});
  }
  const auto has_default = [](const auto& op) {
    VtValue value;
    return op.GetAttr().Get(&value);
  };
  if (property.samples.empty() || std::ranges::all_of(operations, has_default)) {
    property.value = matrix_at(UsdTimeCode::Default());
  }
}

void read_custom_data(const pxr::VtDictionary& data, const std::string& prefix, Prim& prim) {
  for (const auto& [key, value] : data) {
    if (value.IsHolding<pxr::VtDictionary>()) {
      read_custom_data(value.UncheckedGet<pxr::VtDictionary>(), prefix + key + ':', prim);
    } else if (const Value flat = unpack(value); flat.texts.size() == 1) {
      prim.custom_data[prefix + key] = flat.texts.front();
    }
  }
}

Prim read_prim(const UsdPrim& source) {
  Prim prim{source.GetPath().GetString(), source.GetTypeName()};
  source.GetMetadata(TfToken("displayName"), &prim.display_name);
  if (source.HasAuthoredCustomData()) read_custom_data(source.GetCustomData(), "", prim);
  for (const pxr::UsdAttribute& attribute : source.GetAuthoredAttributes()) {
    const std::string& name = attribute.GetName();
    if (name.starts_with("xformOp")) continue;
    // A primvar that is only declared does not hide the one that the prim inherits.
    if (name.starts_with("primvars:") && !attribute.HasAuthoredValue()) continue;
    prim.properties[name] = read_attribute(attribute, prim.type == "SkelAnimation");
  }
  for (const pxr::UsdRelationship& relationship : source.GetAuthoredRelationships()) {
    if (!relationship.HasAuthoredTargets()) continue;
    prim.properties[relationship.GetName()] = read_relationship(relationship);
  }
  read_transform(source, prim);
  if (prim.type == "Mesh" || prim.type == "GeomSubset") {
    const auto material =
        pxr::UsdShadeMaterialBindingAPI(source).ComputeBoundMaterial(TfToken("preview"));
    prim.properties["material:binding"] = {"rel", {{}, {material.GetPath().GetString()}}};
  }
  return prim;
}

std::vector<Variant> read_variants(const pxr::UsdStageRefPtr& stage) {
  std::vector<Variant> variants;
  if (!stage->GetDefaultPrim()) return variants;
  stage->SetEditTarget(stage->GetSessionLayer());
  const auto choices = [&] { return stage->GetDefaultPrim().GetVariantSet(clip_variant_set); };
  for (const std::string& name : choices().GetVariantNames()) {
    choices().SetVariantSelection(name);
    Variant& variant = variants.emplace_back(Variant{name});
    for (const UsdPrim& source : stage->Traverse(pxr::UsdTraverseInstanceProxies())) {
      Prim prim{source.GetPath().GetString()};
      read_transform(source, prim);
      if (const auto animation = source.GetRelationship(TfToken("skel:animationSource"));
          animation && animation.HasAuthoredTargets()) {
        prim.properties[animation.GetName()] = read_relationship(animation);
      }
      if (!prim.properties.empty()) variant.prims.push_back(std::move(prim));
    }
  }
  return variants;
}

void read_textures(Stage& stage) {
  for (const Prim& prim : stage.prims) {
    if (prim.type != "Shader" && prim.type != "Material" && prim.type != "NodeGraph") continue;
    for (const auto& [name, property] : prim.properties) {
      if (property.type != "asset" || !name.starts_with("inputs:")) continue;
      for (const std::string& path : property.value.texts) {
        if (path.empty() || stage.assets.contains(path)) continue;
        const pxr::ArResolvedPath found = pxr::ArGetResolver().Resolve(path);
        const auto asset = found ? pxr::ArGetResolver().OpenAsset(found) : nullptr;
        if (const auto bytes = asset ? asset->GetBuffer() : nullptr) {
          stage.assets[path].assign(bytes.get(), asset->GetSize());
        }
      }
    }
  }
}

/// OpenUSD's messages can run over lines, and quote all of a long one.
std::string one_line(std::string_view message) {
  constexpr std::size_t max_length = 300;
  std::string line(trim(message).substr(0, max_length));
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::string outside(const std::string& file) {
  return fmt::format("refers to \"{}\", which is outside its folder; see --allow-folder", file);
}

void require_sound(bool opened) {
  if (!the_log.refused.empty()) fail("{}", outside(*the_log.refused.begin()));
  if (opened && the_log.errors.empty()) return;
  fail("is damaged or cut off; OpenUSD says: {}",
       the_log.errors.empty() ? "it cannot be opened" : one_line(the_log.errors.front()));
}

}  // namespace

Reply read_stage(const Request& request, const Path& scratch) {
  pxr::WorkSetConcurrencyLimit(1);
  pxr::TfDiagnosticMgr::GetInstance().AddDelegate(&the_log);
  the_log.allowed_folders = request.folders;
  install_resolver(scratch);
  const pxr::UsdStageRefPtr source = pxr::UsdStage::Open(request.file);
  require_sound(source != nullptr);

  Reply reply;
  Stage& stage = reply.stage;
  stage.up_axis = pxr::UsdGeomGetStageUpAxis(source);
  stage.metres_per_unit = pxr::UsdGeomGetStageMetersPerUnit(source);
  stage.time_codes_per_second = source->GetTimeCodesPerSecond();
  for (const UsdPrim& prim : source->Traverse(pxr::UsdTraverseInstanceProxies())) {
    if (stage.prims.size() == max_prims) fail("has more than the limit of {} prims", max_prims);
    stage.prims.push_back(read_prim(prim));
  }
  stage.variants = read_variants(source);
  require_sound(true);  // Values and variants are loaded only when they are asked for.

  read_textures(stage);
  for (const std::string& file : the_log.refused) reply.warnings.push_back(outside(file));
  for (const std::string& warning : the_log.warnings) reply.warnings.push_back(one_line(warning));
  reply.files_read.assign(the_log.opened.begin(), the_log.opened.end());
  return reply;
}

}  // namespace ossa::usd

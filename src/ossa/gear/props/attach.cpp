#include "ossa/gear/checks/check_gear.h"
#include "ossa/gear/props/headwear.h"
#include "ossa/gear/props/mount.h"
#include "ossa/gear/props/prop.h"
#include "ossa/gear/props/settle.h"
#include "ossa/gear/props/straps.h"

namespace ossa {
namespace {

using namespace props;

constexpr float gap_m = 0.004f;
/// A large item on the back reaches this far above the socket, which is to the shoulders.
constexpr float to_shoulders_m = 0.1f;
constexpr float slung_rad = radians(28);

enum class Site { back, belt, head, elsewhere };

Site site_of(std::string_view socket) {
  if (socket == "socket.back") return Site::back;
  if (socket == "socket.head") return Site::head;
  return socket.starts_with("socket.belt.") ? Site::belt : Site::elsewhere;
}

bool points_down(PropKind kind) { return kind == PropKind::blade || kind == PropKind::knife; }

StrapKind usual_straps(PropKind kind, Site site) {
  if (kind == PropKind::other) return StrapKind::strapless;
  if (site == Site::belt) return StrapKind::belt;
  if (site != Site::back) return StrapKind::strapless;
  if (kind == PropKind::pack) return StrapKind::shoulders;
  return kind == PropKind::quiver ? StrapKind::diagonal : StrapKind::strapless;
}

/// Long things are slung towards the right shoulder, or from the belt with their tops ahead.
float usual_tilt(PropKind kind, std::string_view socket) {
  const bool is_long = points_down(kind) || kind == PropKind::pole || kind == PropKind::quiver;
  if (!is_long || site_of(socket) > Site::belt) return 0;
  return socket == "socket.belt.L" ? -slung_rad : slung_rad;
}

/// The item and the body that it is being put on.
struct Fitting {
  const Wearer& wearer;
  const GearItem& item;
  const PropDesign& design;
  std::string_view socket_name;
  NodeIndex socket;
  std::vector<Bearer> bearers;

  Site site() const { return site_of(socket_name); }
  const Bearer& base() const { return bearers.front(); }

  Vec3 outward() const {
    const float side = socket_name.ends_with(".R") ? -1 : 1;
    if (site() == Site::back) return -axis_z;
    if (site() == Site::head) return axis_y;
    if (site() == Site::belt) return side * axis_x;
    if (socket_name.starts_with("socket.hand.")) return side * unit(Vec3(base().world[socket][0]));
    const NearestPoint below = *wearer.nearest.to(wearer.facing * base().at(socket));
    const Vec3 normal = blend(wearer.normals, wearer.skin.triangles[below.triangle], below.weights);
    return conjugate(wearer.facing) * unit(normal, axis_z);
  }

  /// Straps run into the underside of a pack, but an item on a belt lies outside it.
  Approach approach(bool on_belt) const {
    const Vec3 out = outward();
    const Vec3 up = std::abs(out.y) > 0.9f ? -axis_z : axis_y;
    return {turn_between(axis_z, axis_y, out, up),
            (on_belt ? strap_reach_m : gap_m) * wearer.size(), gap_m * wearer.size()};
  }

  std::optional<Mat4> round_head() const {
    if (site() != Site::head) return std::nullopt;
    const Mat4 turn =
        mat4_cast(turn_about(axis_z, -design.tilt_rad.value_or(0)) * design.turn.value_or(Quat()));
    const Bed upright(transformed(turn, item.shape.positions), item.shape.triangles);
    const PropKind kind = design.kind == PropKind::other ? headwear_kind(upright) : design.kind;
    if (kind != PropKind::hat && kind != PropKind::helmet) return std::nullopt;
    std::optional<float> scale;
    if (design.size) scale = *design.size / modelled_size(item, wearer);
    auto place = fit_headwear(bearers, socket, upright, kind, scale, wearer.size());
    if (!place) return std::nullopt;
    place->translation += design.shift * wearer.height;
    return to_matrix(*place) * turn;
  }

  /// Sized and turned, with the point that it hangs by at the socket.
  Mat4 hung(const Approach& from, float tilt_rad) const {
    const float modelled = modelled_size(item, wearer);
    Transform own{.rotation = turn_for(design, item, axis_z),
                  .scale = Vec3(size_for(design, modelled) / modelled)};
    if (points_down(design.kind)) own.rotation = turn_about(axis_z, pi) * own.rotation;
    const Bounds bounds = bounds_of(transformed(to_matrix(own), item.shape.positions));
    const float above = to_shoulders_m * wearer.size();
    Vec3 hook = bounds.centre();
    if (site() == Site::back) hook.y += std::clamp(bounds.size().y / 2 - above, 0.0f, above);
    if (site() == Site::belt) hook.y += 0.3f * bounds.size().y;
    own.translation = -hook;
    const Quat frame = site() == Site::head ? Quat() : from.frame;
    return to_matrix(Transform{base().at(socket) + design.shift * wearer.height,
                               frame * turn_about(axis_z, -tilt_rad)} *
                     own);
  }

  Mat4 lifted(const Bearer& bearer, const Approach& from, const Mat4& place) const {
    const float lift =
        lift_to_clear(bearer, from, transformed(place, item.shape.positions), item.shape.triangles);
    return to_matrix({from.out() * lift}) * place;
  }

  Mat4 settled(const Approach& from, float tilt_rad) const {
    Mat4 place = lifted(base(), from, hung(from, tilt_rad));
    if (site() == Site::head) return place;
    const std::vector<Vec3> points = transformed(place, item.shape.positions);
    return lifted(base(), from, lean_to_rest(base(), from, points, item.shape.triangles) * place);
  }

  /// On each shape, the item goes with its socket and then, if it `settles`, in or out.
  std::vector<std::vector<Vec3>> on_shapes(const Approach& from, const Mat4& place,
                                           bool settles) const {
    std::vector<std::vector<Vec3>> morphed(wearer.morphs.size());
    for (const Bearer& shape : std::span(bearers).subspan(1)) {
      Mat4 moved = shape.world[socket] * inverse(base().world[socket]) * place;
      if (settles) moved = lifted(shape, from, moved);
      morphed[shape.morph] = transformed(mat4_cast(wearer.facing) * moved, item.shape.positions);
    }
    return morphed;
  }
};

/// One belt carries any number of items.
NodeIndex strap_on(Scene& scene, const Wearer& wearer, StrapOptions options, Warnings& warnings) {
  if (options.kind == StrapKind::strapless) return none;
  if (options.kind == StrapKind::belt) options.name = "belt";
  for (const NodeIndex n : worn_nodes(scene)) {
    const Mesh& mesh = scene.meshes[scene.nodes[n].mesh];
    if (options.kind == StrapKind::belt && mesh.name == options.name) return none;
  }
  const NodeIndex straps = add_straps(scene, wearer, options);
  if (straps == none) warn(warnings, "has no straps: the body has no trunk where they would run");
  return straps;
}

void measure_rest(const Scene& scene, const Wearer& wearer, PropReport& report) {
  const std::vector<CheckResult> results =
      check_gear(scene, wearer.body,
                 {.clips = std::vector<int>(), .shapes = {ShapeMix()}, .items = {report.node}});
  const CheckResult& floating = *find_result(results, "floating");
  if (floating.status == Status::unchecked) return;
  report.resting_share = 1 - floating.value / 100;
  report.floating = floating.status >= Status::warn;
}

}  // namespace

PropReport attach_prop(Scene& scene, const Wearer& wearer, GearItem item, const PropDesign& design,
                       const std::string& socket, Warnings& warnings) {
  const NodeIndex holder = require_socket(scene, wearer.body, socket);
  const StrapKind straps = design.straps.value_or(usual_straps(design.kind, site_of(socket)));
  const float tilt_rad = design.tilt_rad.value_or(usual_tilt(design.kind, socket));

  // Arms swing, so they bear nothing but what is on them.
  const auto bears = [&, own = arm_of(scene, wearer.body, holder)](NodeIndex n) {
    return arm_of(scene, wearer.body, n) == own;
  };
  PropReport report{.kind = design.kind, .socket = socket};
  const Side shoulder = tilt_rad < 0 ? Side::left : Side::right;
  report.straps = strap_on(
      scene, wearer,
      {item.mesh.name + "_straps", straps, design.strap_width, design.strap_color, shoulder},
      warnings);
  const std::array below{WearKind::garment, WearKind::rigid};
  const Fitting fitting{wearer, item,   design,
                        socket, holder, bearers_of(scene, wearer, bears, below)};
  const Approach from = fitting.approach(straps == StrapKind::belt);
  const std::optional<Mat4> round_head = fitting.round_head();
  const bool is_headwear = design.kind == PropKind::hat || design.kind == PropKind::helmet;
  if (!round_head && is_headwear && fitting.site() == Site::head) {
    warn(warnings, "does not go round the head, and lies on top; give it another size or turn");
  }
  const Mat4 place = round_head ? *round_head : fitting.settled(from, tilt_rad);

  report.size = modelled_size(item, wearer) * length(Vec3(place[0]));
  item.morphed = fitting.on_shapes(from, place, !round_head);
  item.wear = {.kind = WearKind::rigid};
  mount(item, scene, wearer, fitting.base(), holder, place);
  report.node = add_item(scene, wearer, item);
  measure_rest(scene, wearer, report);
  if (report.floating) {
    warn(warnings, "is floating: {:.1f}% of its underside rests on the body; turn or shift it",
         100 * report.resting_share.value_or(0));
  }
  return report;
}

}  // namespace ossa

#include "ossa/report/close_up.h"

#include "ossa/check/edge_stretch.h"
#include "ossa/check/limb_rings.h"
#include "ossa/geometry/weld.h"
#include "ossa/model/shape.h"
#include "ossa/model/weights.h"
#include "ossa/render/actor.h"
#include "ossa/render/frame.h"

namespace ossa {
namespace {

constexpr PixelSize view_size{280, 280};
constexpr int gutter = 4;
constexpr int headings = 12;
constexpr float ring_radius = 34;  ///< In pixels.
constexpr Pixel ring_color{225, 35, 130, 255};
constexpr Vec4 skin_color{0.9f, 0.5f, 0.3f, 1};
constexpr Vec4 item_color{0.08f, 0.2f, 0.5f, 1};
constexpr Vec4 other_gear_color{0.5f, 0.6f, 0.5f, 1};

struct Look {
  std::string_view check;
  float radius;  ///< Of what is shown, as a share of the actor's size.
  bool bones = false;
  float pitch_deg = 12;
};
constexpr Look looks[] = {
    {"skeleton", 0.3f, true}, {"rest_pose", 0.45f, true}, {"inside", 0.2f, true}, {"clip", 0.7f},
    {"feet", 0.2f, false, 6}, {"symmetry", 0.2f},         {"floating", 0.25f},
};
constexpr Look usual_look{"", 0.12f};

Heat weight_heat(const Scene& scene, std::string_view label) {
  NodeIndex joint = 0;
  while (joint < std::ssize(scene.nodes) && node_label(scene, joint) != label) ++joint;
  std::vector<float> values;
  for (const Weights& weights : skin_weights(scene)) {
    values.push_back(weights.empty() ? std::nanf("") : weight_of(weights, joint));
  }
  return steady_heat({}, std::move(values));
}

Heat heat_for(const Scene& scene, const Humanoid* body, std::string_view check,
              const Place& place) {
  using Points = std::span<const Vec3>;
  if (check == "pinch" && body != nullptr) {
    return {{.high = 0.5f},
            [rings = find_limb_rings(scene, *body, resting_skin(scene, body))](
                std::span<const Mat4>, Points points) { return vertex_squeeze(rings, points); }};
  }
  if (check == "edges") {
    return {{.low = 1, .high = 1 / crushed_ratio},
            [edges = find_skin_edges(scene, body, resting_skin(scene, body))](std::span<const Mat4>,
                                                                              Points points) {
              std::vector<float> ratios = vertex_stretch(edges, points);
              for (float& ratio : ratios) ratio = std::max(ratio, 1 / ratio);
              return ratios;
            }};
  }
  const bool is_of_weights =
      check == "weights" || check == "seams" || check == "reach" || check == "symmetry";
  return is_of_weights ? weight_heat(scene, place.joint) : Heat();
}

Camera camera_at(Vec3 target, float radius, int heading, float pitch_deg) {
  const Quat turn = turn_about(axis_y, 2 * pi * static_cast<float>(heading) / headings);
  Camera camera{.axes = camera_axes(turn * axis_z, radians(pitch_deg)), .size = view_size};
  camera.position = target + camera.axes[2] * (radius / camera.half_view);
  return camera;
}

/// How far in front of the target the skin is, through the middle of the picture.
float hindrance(const RayCaster& rays, const Camera& camera, Vec3 target) {
  const Vec2 centre = Vec2(view_size.width, view_size.height) / 2.0f;
  float sum = 0;
  for (int i = 0; i < 9; ++i) {
    const Vec2 pixel = centre + Vec2(glm::ivec2(i, i / 3) % 3 - 1) * (ring_radius * 0.8f);
    if (const auto hit = rays.nearest(camera_ray(camera, pixel))) {
      sum += std::max(0.0f, distance(camera.position, target) - hit->t) * (i == 4 ? 4.0f : 1.0f);
    }
  }
  return sum;
}

/// The clearest heading, and a clear one at about a right angle to it.
std::array<Camera, 2> choose_cameras(const RayCaster& rays, Vec3 target, float radius,
                                     float pitch_deg) {
  std::array<float, headings> costs{};
  for (int i = 0; i < headings; ++i) {
    costs[i] = hindrance(rays, camera_at(target, radius, i, pitch_deg), target);
  }
  const auto clearest = [&] {
    return static_cast<int>(std::ranges::min_element(costs) - costs.begin());
  };
  const int first = clearest();
  for (int i = 0; i < headings; ++i) {
    const float alike = std::abs(std::cos(2 * pi * static_cast<float>(i - first) / headings));
    costs[i] += alike > 0.7f ? infinity : 4 * radius * alike;
  }
  return {camera_at(target, radius, first, pitch_deg),
          camera_at(target, radius, clearest(), pitch_deg)};
}

/// Copies a view onto the page, with a ring round its middle.
void paste_ringed(const Bitmap& view, int left, Bitmap& page) {
  const Vec2 centre = Vec2(view.size.width, view.size.height) / 2.0f;
  for (int y = 0; y < view.size.height; ++y) {
    for (int x = 0; x < view.size.width; ++x) {
      const float cover =
          ease(1.6f, 0.6f, std::abs(distance(Vec2(x, y) + 0.5f, centre) - ring_radius));
      page.at(left + x, y) = to_srgb(mix(to_linear(view.at(x, y)), to_linear(ring_color), cover));
    }
  }
}

bool has_something_to_draw(const Scene& scene, const RoleMap& roles) {
  return !scene_triangles(scene).empty() || !joints_to_draw(scene, roles).empty();
}

/// Nothing if there is nothing to draw, or a vertex is nowhere.
std::optional<Subject> subject_at(const Scene& scene, const Place& place,
                                  const ActorOptions& options) {
  if (!has_something_to_draw(scene, options.roles)) return std::nullopt;
  Warnings about_textures;
  const Actor actor = make_actor(scene, options, about_textures);
  const CompiledClip clip(scene, place.clip_index == none ? Clip() : scene.clips[place.clip_index]);
  PosedActor posed = pose_actor(actor, clip, place.time_s.value_or(0));
  const auto is_drawable = [](Vec3 point) { return std::isfinite(dot(point, point)); };
  if (!std::ranges::all_of(posed.body.positions, is_drawable)) return std::nullopt;
  return Subject{TracedFigure(std::move(posed.body)), TracedFigure(std::move(posed.overlay)),
                 *place.position, actor.size_m};
}

/// The skin, the place's item and other gear each get one plain colour, whatever their own.
Scene in_telling_colors(Scene scene, const Place& place) {
  set_shape(scene, place.shape);
  scene.materials = {{.base_color = skin_color, .metallic = 0},
                     {.base_color = item_color, .metallic = 0},
                     {.base_color = other_gear_color, .metallic = 0}};
  for (NodeIndex n = 0; n < std::ssize(scene.nodes); ++n) {
    if (scene.nodes[n].mesh == none) continue;
    Mesh& mesh = scene.meshes[scene.nodes[n].mesh];
    for (Surface& surface : mesh.surfaces) {
      surface.material = !mesh.wear ? 0 : node_label(scene, n) == place.item ? 1 : 2;
      surface.colors.clear();
    }
  }
  return scene;
}

Scene without_body(Scene scene) {
  for (Node& node : scene.nodes) {
    if (node.mesh != none && !scene.meshes[node.mesh].wear) node.mesh = node.skin = none;
  }
  return scene;
}

}  // namespace

std::optional<Bitmap> close_up(const Scene& scene, const Humanoid* body, std::string_view check,
                               const Place& place) {
  if (!place.position || !is_finite(*place.position)) return std::nullopt;
  const Look* known = std::ranges::find(looks, check, &Look::check);
  const Look& look = known == std::end(looks) ? usual_look : *known;
  const bool is_of_gear = !place.item.empty();
  const Scene shown = is_of_gear ? in_telling_colors(scene, place) : scene;
  const ActorOptions options{.paint = {.clay = !is_of_gear, .max_texture = 256},
                             .bones = look.bones,
                             .roles = body == nullptr ? RoleMap() : body->roles,
                             .heat = heat_for(scene, body, check, place)};
  const std::optional<Subject> subject = subject_at(shown, place, options);
  if (!subject) return std::nullopt;
  const auto [first, second] = choose_cameras(subject->body.rays, *place.position,
                                              look.radius * subject->size_m, look.pitch_deg);
  const std::optional<Subject> gear =
      is_of_gear ? subject_at(without_body(shown), place, options) : std::nullopt;

  std::vector<Bitmap> views{render_frame(*subject, first), render_frame(*subject, second)};
  if (gear) views.insert(views.begin() + 1, render_frame(*gear, first));
  const int stride = view_size.width + gutter;
  const int count = std::ssize(views);
  Bitmap page({count * stride - gutter, view_size.height}, {255, 255, 255, 255});
  for (int i = 0; i < count; ++i) paste_ringed(views[i], i * stride, page);
  return page;
}

}  // namespace ossa

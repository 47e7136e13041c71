#include <map>

#include "ossa/base/parse.h"
#include "ossa/body/anny/wheel.h"
#include "ossa/formats/polygons/words.h"

namespace ossa::anny {
namespace {

/// The points of the nipples, which ANNY's own mesh leaves out too.
constexpr std::pair<VertexIndex, VertexIndex> left_out[] = {{1778, 1793}, {8450, 8465}};

/// MakeHuman gives each eye a fortieth of the atlas, too little for an iris. They move to squares
/// that only undrawn helpers use.
constexpr float eye_uv_size = 0.1f;
constexpr Vec2 eye_uv_corners[] = {{0.70f, 0.02f}, {0.82f, 0.02f}};

std::vector<Quad>& group_named(Model& model, std::string_view name) {
  const auto found = std::ranges::find(model.groups, name, &Group::name);
  if (found != model.groups.end()) return found->quads;
  return model.groups.emplace_back(Group{std::string(name)}).quads;
}

Quad read_quad(Words& words, const Model& model) {
  const auto index = [](std::string_view text, int count) {
    return parse_integer(text, 1, count) - 1;
  };
  Quad quad;
  for (int corner = 0; corner < 4; ++corner) {
    const std::string_view word = words.word();
    const std::size_t slash = word.find('/');
    quad.points[corner] = index(word.substr(0, slash), model.points.size());
    quad.uvs[corner] = index(word.substr(slash + 1), model.uvs.size());
  }
  return quad;
}

/// The general OBJ reader would renumber the points, and drop those of no face.
void read_obj(Words& words, Model& model) {
  std::string_view group;
  while (words.next_line()) {
    const std::string_view keyword = words.word();
    if (keyword == "v") {
      model.points.push_back(words.vector() * wheel_unit_m);
    } else if (keyword == "vt") {
      const double u = words.number();
      model.uvs.emplace_back(u, 1 - words.number());
    } else if (keyword == "g") {
      group = words.word();
    } else if (keyword == "f") {
      group_named(model, group).push_back(read_quad(words, model));
    }
  }
}

void enlarge_uvs(Model& model, std::span<const Quad> quads, Vec2 corner) {
  Bounds box;
  std::map<std::uint32_t, Vec2> before;
  for (const Quad& quad : quads) {
    for (const std::uint32_t uv : quad.uvs) box.add({before[uv] = model.uvs[uv], 0});
  }
  for (const auto& [index, uv] : before) {
    model.uvs[index] = corner + eye_uv_size * (uv - Vec2(box.min)) / Vec2(box.size());
  }
}

}  // namespace

void flatten_patch(std::vector<Quad>& quads, VertexIndex first, VertexIndex last) {
  const auto inside = [&](VertexIndex point) { return point >= first && point <= last; };
  struct RimEdge {
    VertexIndex to;
    std::uint32_t uv;
  };
  std::map<VertexIndex, RimEdge> rim;
  std::erase_if(quads, [&](const Quad& quad) {
    if (std::ranges::none_of(quad.points, inside)) return false;
    for (int corner = 0; corner < 4; ++corner) {
      const VertexIndex from = quad.points[corner];
      const VertexIndex to = quad.points[(corner + 1) % 4];
      if (!inside(from) && !inside(to)) rim[from] = {to, quad.uvs[corner]};
    }
    return true;
  });
  if (rim.empty()) return;
  std::vector<VertexIndex> loop{rim.begin()->first};
  while (loop.size() < rim.size()) loop.push_back(rim.at(loop.back()).to);
  for (std::size_t low = 0, high = loop.size() - 1; low + 2 < high; ++low, --high) {
    Quad& quad = quads.emplace_back(Quad{{loop[low], loop[low + 1], loop[high - 1], loop[high]}});
    for (int corner = 0; corner < 4; ++corner) quad.uvs[corner] = rim.at(quad.points[corner]).uv;
  }
}

void read_base_mesh(const Wheel& wheel, Model& model) {
  constexpr std::string_view name = "mpfb2/3dobjs/base.obj";
  const std::string text = wheel.read(name);
  Words words(text);
  with_context(name, [&] { words.with_line_number([&] { read_obj(words, model); }); });
  model.skin_points = points_of(quads_of(model, body_group)).back() + 1;
  for (const auto& [first, last] : left_out)
    flatten_patch(group_named(model, body_group), first, last);
  for (int eye = 0; eye < 2; ++eye) {
    enlarge_uvs(model, quads_of(model, eye_groups[eye]), eye_uv_corners[eye]);
  }
}

}  // namespace ossa::anny

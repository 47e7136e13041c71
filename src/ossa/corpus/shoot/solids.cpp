#include "ossa/corpus/shoot/solids.h"

namespace ossa::corpus {
namespace {

constexpr int round_sides = 48;

/// A point of an outline that is swept round Y: X is its radius.
struct Ring {
  Vec2 point;
  Vec2 normal;
};

void add_quad(Figure& figure, VertexIndex a, VertexIndex b, VertexIndex c, VertexIndex d) {
  figure.triangles.push_back({a, b, c});
  figure.triangles.push_back({a, c, d});
}

/// Adds the surface that an outline sweeps, from the bottom up.
void add_turned(Figure& figure, const std::vector<Ring>& outline) {
  for (const Ring& ring : outline) {
    const VertexIndex first = figure.positions.size();
    for (VertexIndex side = 0; side < round_sides; ++side) {
      const float angle = 2 * pi * side / round_sides;
      const Vec3 out(std::sin(angle), 0, std::cos(angle));
      figure.positions.push_back(ring.point.x * out + ring.point.y * axis_y);
      figure.normals.push_back(ring.normal.x * out + ring.normal.y * axis_y);
      if (&ring == &outline.front()) continue;
      const VertexIndex here = first + side;
      const VertexIndex next = first + (side + 1) % round_sides;
      add_quad(figure, here - round_sides, next - round_sides, next, here);
    }
  }
}

Figure unit_box() {
  Figure box;
  for (int face = 0; face < 6; ++face) {
    const Mat3 axes(face < 3 ? 1.0f : -1.0f);
    const Vec3 out = axes[face % 3];
    const Vec3 across = axes[(face + 1) % 3];
    const Vec3 up = cross(out, across);
    const VertexIndex first = box.positions.size();
    for (const Vec3 corner : {-across - up, across - up, across + up, up - across}) {
      box.positions.push_back(out + corner);
      box.normals.push_back(out);
    }
    add_quad(box, first, first + 1, first + 2, first + 3);
  }
  return box;
}

Figure unit_cylinder() {
  Figure cylinder;
  add_turned(cylinder, {{{0, -1}, {0, -1}}, {{1, -1}, {0, -1}}});
  add_turned(cylinder, {{{1, -1}, {1, 0}}, {{1, 1}, {1, 0}}});
  add_turned(cylinder, {{{1, 1}, {0, 1}}, {{0, 1}, {0, 1}}});
  return cylinder;
}

Figure unit_ball() {
  std::vector<Ring> outline;
  for (int ring = 0; ring <= round_sides / 2; ++ring) {
    const float angle = 2 * pi * ring / round_sides;
    const Vec2 point(std::sin(angle), -std::cos(angle));
    outline.push_back({point, point});
  }
  Figure ball;
  add_turned(ball, outline);
  return ball;
}

}  // namespace

Figure solid_figure(const OccluderRow& occluder) {
  Figure figure = occluder.solid == Solid::box        ? unit_box()
                  : occluder.solid == Solid::cylinder ? unit_cylinder()
                                                      : unit_ball();
  const Quat turn = turn_about(axis_y, occluder.heading_rad);
  for (Vec3& point : figure.positions)
    point = occluder.position + turn * (point * occluder.half_size);
  for (Vec3& normal : figure.normals) normal = turn * unit(normal / occluder.half_size, normal);
  figure.parts.assign(figure.triangles.size(), Part::nothing);
  return figure;
}

}  // namespace ossa::corpus

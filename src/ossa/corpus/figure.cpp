#include "ossa/corpus/figure.h"

#include "ossa/base/base64.h"
#include "ossa/base/error.h"
#include "ossa/corpus/people/face.h"
#include "ossa/corpus/people/posing.h"
#include "ossa/gear/wearer.h"
#include "ossa/geometry/topology.h"
#include "ossa/media/codec.h"
#include "ossa/render/texture.h"

namespace ossa::corpus {
namespace {

/// A triangle of the skin or an eye.
struct SkinFace {
  Triangle points;
  Triangle uvs;
  Part part = Part::head;
  bool is_eye = false;
};

struct Garment {
  GarmentRow row;
  std::vector<Triangle> anchors;
  std::vector<Triangle> triangles;
  Influences influences;
  std::vector<Part> parts;
  std::vector<TextureMap> maps;
};

Triangle as_triangle(const std::array<std::int32_t, 3>& corners) {
  return std::bit_cast<Triangle>(corners);
}

TextureMap map_of(std::string_view image) {
  if (image.empty()) return {};
  return {std::make_shared<const MipLevels>(MipLevels{decode_image(image)})};
}

Vec3 color_on(const TextureMap& map, std::span<const Vec2> uvs, const Triangle& corners,
              Vec3 shares) {
  if (!map.levels) return Vec3(1);
  const Vec2 uv =
      shares.x * uvs[corners[0]] + shares.y * uvs[corners[1]] + shares.z * uvs[corners[2]];
  return {sample_texture(map, uv, 0)};
}

std::vector<SkinFace> skin_faces(const Template& body) {
  std::vector<SkinFace> faces;
  for (const std::string_view group :
       {anny::body_group, anny::eye_groups[0], anny::eye_groups[1]}) {
    for (const anny::Quad& quad : quads_of(body.model, group)) {
      const auto& [points, uvs] = quad;
      for (const auto [a, b, c] : halves_of(body.model, points)) {
        faces.push_back({{points[a], points[b], points[c]},
                         {uvs[a], uvs[b], uvs[c]},
                         body.part_at(points[0]),
                         group != anny::body_group});
      }
    }
  }
  return faces;
}

Garment prepare_garment(const Template& body, const GarmentRow& row) {
  const auto require_points = [&](const auto& points) {
    for (const std::int32_t p : points) {
      if (p < 0 || p >= body.model.skin_points) fail("the skin has no point {}", p);
    }
  };
  require_points(row.covers);
  Garment garment{row};
  std::vector<Vec3> points;
  std::vector<Weights> weights(row.anchors.size());
  for (std::size_t v = 0; v < row.anchors.size(); ++v) {
    require_points(row.anchors[v]);
    garment.anchors.push_back(as_triangle(row.anchors[v]));
    points.push_back(blend(body.points, garment.anchors[v], row.shares[v]) + row.offsets[v]);
    if (!is_finite(points.back())) fail("vertex {} is not finite", v);
    for (int i = 0; i < 4; ++i) add_weight(weights[v], row.joints[v][i], row.weights[v][i]);
  }
  garment.influences = spread_over_bones(body, points, weights);
  for (const auto& corners : row.triangles) {
    garment.triangles.push_back(as_triangle(corners));
    garment.parts.push_back(part_of(joint_roles[row.joints[corners[0]][0]]));
  }
  for (const std::string& image : row.material_images)
    garment.maps.push_back(map_of(decode_base64(image)));
  return garment;
}

}  // namespace

struct FigureMaker::Stock {
  Template body;
  std::vector<SkinFace> faces = skin_faces(body);
  std::array<VertexIndex, face_keypoint_count> face = face_points(body);
  std::vector<float> scalp = scalp_depths(body);
  std::vector<Vec3> normals = vertex_normals(body.points, body.triangles);
  TextureMap paint = map_of(body.model.skin_png);
  /// The colour of bare skin in `paint`.
  Vec3 painted_skin =
      color_on(paint, body.model.uvs,
               std::ranges::find(faces, Part::left_lower_arm, &SkinFace::part)->uvs, {1, 0, 0});
  std::vector<Garment> garments;
};

struct FigureLook {
  struct Worn {
    const Garment* garment;
    Dye dye;
    std::size_t first_triangle = 0;
  };

  std::shared_ptr<const FigureMaker::Stock> stock;
  Vec3 skin;
  std::optional<Vec3> hair;
  std::vector<const SkinFace*> faces;  ///< Of the figure's first triangles.
  std::vector<Worn> worn;
  std::vector<Vec3> at_rest;  ///< Each vertex, so that patterns move with the cloth.
};

namespace {

Vec3 skin_albedo(const FigureLook& look, const SkinFace& face, Vec3 shares) {
  const FigureMaker::Stock& stock = *look.stock;
  // Elsewhere the paint shows only underclothes.
  const bool is_painted =
      face.part == Part::head || face.part == Part::left_hand || face.part == Part::right_hand;
  const Vec3 paint = is_painted ? color_on(stock.paint, stock.body.model.uvs, face.uvs, shares)
                                : stock.painted_skin;
  if (face.is_eye) return paint;
  const Vec3 skin = min(paint * look.skin / stock.painted_skin, Vec3(1));
  if (!look.hair) return skin;
  const auto [a, b, c] = face.points;
  const float depth = dot(shares, Vec3(stock.scalp[a], stock.scalp[b], stock.scalp[c]));
  return mix(skin, *look.hair, ease(-0.002f, 0.004f, depth));
}

void add_skin(const IdentityRow& identity, const Build& build, const Palette& palette,
              FigureLook& look, Figure& figure) {
  const FigureMaker::Stock& stock = *look.stock;
  look.at_rest = build.points;
  std::vector<bool> hidden(build.points.size());
  for (const Id garment : identity.garments) {
    for (const std::int32_t point : stock.garments[garment].row.covers) hidden[point] = true;
  }
  for (const SkinFace& face : stock.faces) {
    if (std::ranges::all_of(face.points, [&](VertexIndex p) { return hidden[p]; })) continue;
    look.faces.push_back(&face);
    figure.triangles.push_back(face.points);
    figure.parts.push_back(face.part);
  }
  // ANNY's helpers are no part of the figure, and must not widen a box round its vertices.
  figure.positions.assign(build.points.size(), figure.joints[0]);
  std::vector<bool> is_used(stock.body.model.skin_points, true);
  is_used.resize(build.points.size());
  for (const SkinFace* face : look.faces) {
    for (const VertexIndex p : face->points) is_used[p] = true;
  }
  for (VertexIndex p = 0; p < build.points.size(); ++p) {
    if (!is_used[p]) continue;
    const Vec3 hair = identity.hair_m * ease(0, 0.03f, stock.scalp[p]) * stock.normals[p];
    figure.positions[p] = skinned(palette, stock.body.influences.of(p), build.points[p] + hair);
  }
}

void add_garment(const Garment& garment, const Build& build, const Palette& palette,
                 FigureLook& look, Figure& figure) {
  const auto first = static_cast<VertexIndex>(figure.positions.size());
  for (std::size_t v = 0; v < garment.anchors.size(); ++v) {
    const Vec3 point =
        blend(build.points, garment.anchors[v], garment.row.shares[v]) + garment.row.offsets[v];
    look.at_rest.push_back(point);
    figure.positions.push_back(skinned(palette, garment.influences.of(v), point));
  }
  for (const auto [a, b, c] : garment.triangles)
    figure.triangles.push_back({first + a, first + b, first + c});
  figure.parts.insert(figure.parts.end(), garment.parts.begin(), garment.parts.end());
}

void add_keypoints(const FigureMaker::Stock& stock, Figure& figure) {
  auto next = figure.keypoints.begin();
  for (const VertexIndex point : stock.face) *next++ = figure.positions[point];
  for (const Limb& limb : {arm(Side::left), leg(Side::left)}) {
    for (const Role role : {limb.upper, limb.lower, limb.end}) {
      for (const Side side : both_sides) *next++ = figure.joints[joint_of(on(side, role))];
    }
  }
}

}  // namespace

Vec3 albedo_at(const Figure& figure, std::size_t triangle, Vec3 shares) {
  const FigureLook& look = *figure.look;
  if (triangle < look.faces.size()) return skin_albedo(look, *look.faces[triangle], shares);
  const auto& [garment, dye, first] =
      *(std::ranges::upper_bound(look.worn, triangle, {}, &FigureLook::Worn::first_triangle) - 1);
  const GarmentRow& row = garment->row;
  if (row.materials.empty())
    return color_at(dye, blend(look.at_rest, figure.triangles[triangle], shares));
  const int material = row.materials[triangle - first];
  return row.material_colors[material] *
         color_on(garment->maps[material], row.uvs, garment->triangles[triangle - first], shares);
}

FigureMaker::FigureMaker(anny::Model model, std::span<const GarmentRow> garments) {
  Stock stock{make_template(std::move(model))};
  for (const GarmentRow& row : garments) {
    stock.garments.push_back(
        with_context("garment " + row.name, [&] { return prepare_garment(stock.body, row); }));
  }
  stock_ = std::make_shared<const Stock>(std::move(stock));
}

Figure FigureMaker::operator()(const IdentityRow& identity, const PoseRow& pose,
                               const PersonRow& person) const {
  const Template& body = stock_->body;
  const Build build = make_build(body, evaluate(body.model, identity.phenotype).points,
                                 identity.joints, identity.twist);
  const Posture posture = pose_joints(build, pose.rotations, person);
  if (!std::ranges::all_of(posture.joints, is_finite))
    fail("person {}: a joint is not finite", person.id);
  const Palette palette = palette_of(build, posture);

  const auto look =
      std::make_shared<FigureLook>(FigureLook{stock_, skin_color(identity.skin_tone)});
  if (identity.hair_m > 0) look->hair = identity.hair_color;
  Figure figure{.joints = posture.joints, .rotations = rotations_of(posture.turns), .look = look};
  add_skin(identity, build, palette, *look, figure);
  for (std::size_t g = 0; g < identity.garments.size(); ++g) {
    const Garment& garment = stock_->garments[identity.garments[g]];
    const Dye dye{identity.patterns[g], identity.colors[g], identity.accents[g],
                  identity.periods_m[g]};
    look->worn.push_back({&garment, dye, figure.triangles.size()});
    add_garment(garment, build, palette, *look, figure);
  }
  figure.normals = vertex_normals(figure.positions, figure.triangles);
  std::ranges::replace(figure.normals, Vec3(0), axis_y);
  add_keypoints(*stock_, figure);
  return figure;
}

}  // namespace ossa::corpus

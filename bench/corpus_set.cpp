// ossa_corpus_set FOLDER N: prints the first N scenes of a plan as lines of JSON, for Blender.

#include "ossa/corpus/rows.h"
#include "ossa/corpus/shoot/set.h"
#include "ossa/formats/gltf/json.h"
#include "ossa/pipeline/body.h"

namespace ossa::corpus {
namespace {

using gltf::Json;
using gltf::object;

/// With a colour for each triangle.
Json thing_json(const Thing& thing) {
  const Figure& figure = thing.figure;
  Json json =
      object({{"positions", Json::Array(figure.positions.begin(), figure.positions.end())}});
  for (std::size_t t = 0; t < figure.triangles.size(); ++t) {
    json.at("triangles").push(Json::Array(figure.triangles[t].begin(), figure.triangles[t].end()));
    json.at("colors").push(figure.look ? albedo_at(figure, t, Vec3(1.0f / 3)) : thing.color);
  }
  return json;
}

Json set_json(const Set& set, std::span<const CameraRow> cameras) {
  Json json = object({{"floor", set.floor_mean}});
  for (const Thing& thing : set.things) json.at("things").push(thing_json(thing));
  for (const LightRow& light : set.lights) {
    json.at("lights").push(object({{"kind", name_of(light.kind)},
                                   {"direction", light.direction},
                                   {"color", light.color},
                                   {"radius_rad", light.radius_rad}}));
  }
  for (const CameraRow& camera : cameras) {
    json.at("cameras").push(object({{"id", camera.id},
                                    {"size", Json::Array{camera.width, camera.height}},
                                    {"focal_px", camera.focal_px},
                                    {"centre_px", camera.centre_px},
                                    {"position", camera.position},
                                    {"rotation", camera.rotation}}));
  }
  return json;
}

void print_sets(const Path& folder, int count) {
  const Plan plan = read_plan(folder);
  const FigureMaker maker(load_anny(), plan.garments);
  const auto figure_of = [&](const PersonRow& person) {
    return maker(plan.identities[person.identity], plan.poses[person.pose], person);
  };
  for (Id scene = 0; scene < std::min<int>(count, plan.scenes.size()); ++scene) {
    fmt::print("{}\n", set_json(Set(plan, scene, figure_of), in_scene(plan.cameras, scene)).dump());
  }
}

}  // namespace
}  // namespace ossa::corpus

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  ossa::corpus::print_sets(ossa::to_path(argv[1]), std::stoi(argv[2]));
}

#pragma once

#include <map>
#include <set>

#include "ossa/formats/fbx/element.h"
#include "ossa/formats/fbx/euler.h"
#include "ossa/formats/fbx/fbx.h"
#include "ossa/formats/rig_notes.h"

namespace ossa::fbx {

/// We write centimetres, which is all that some importers expect.
inline constexpr double units_per_metre = 100;
/// The name of each Property, in the enum's order.
inline constexpr std::array<std::string_view, 3> property_names{"Lcl Translation", "Lcl Rotation",
                                                                "Lcl Scaling"};

using ObjectId = std::int64_t;
inline constexpr ObjectId root_id = 0;

/// The `Objects` and `Connections` of a file.
struct Graph {
  struct Added {
    ObjectId id;
    Element& element;
  };

  /// `name_class` ends the object's name, and is not always its type.
  Added add(std::string_view type, std::string_view name_class, std::string_view name,
            std::string_view subtype = {});
  void connect(ObjectId source, ObjectId target, std::string_view property = {});

  Element objects{"Objects"};
  Element connections{"Connections"};
  std::map<std::string, std::int32_t> count_by_type;
  ObjectId last_id = 1'000'000;  ///< The FBX SDK keeps small numbers for itself.
};

/// The models that stand for one node.
struct NodeModels {
  ObjectId id = root_id;
  ObjectId mesh_id = root_id;  ///< Shows the node's mesh: `id` itself, or one of its own.
  bool is_bone = false;
  RotationOrder order = RotationOrder::xyz;
};

/// What the steps of one write share. Each step fills in the ids that later ones connect to.
struct Writing {
  const Scene& scene;
  RigNotes notes = rig_notes_of(scene);
  Graph graph;
  std::vector<NodeModels> models;               ///< By node.
  std::vector<ObjectId> materials;              ///< By material.
  std::vector<std::vector<ObjectId>> channels;  ///< By morph: one for each geometry that it shapes.
  std::set<std::string> lost;                   ///< What FBX could not hold.

  void lose(bool happens, std::string_view what) {
    if (happens) lost.emplace(what);
  }
};

/// The points of a geometry: vertices that were split at seams are one point again.
struct ControlPoints {
  struct Vertex {
    std::uint32_t surface = 0;
    VertexIndex index = 0;
  };

  std::vector<Vertex> vertex_of;                    ///< By point: its first copy.
  std::vector<std::vector<std::int32_t>> point_of;  ///< By surface, then by vertex.
};

class Binding;

void write_models(Writing& writing);
/// `path` is that of the FBX file.
void write_materials(Writing& writing, const Path& path, Warnings& warnings);
/// With their blend shapes and skins.
void write_meshes(Writing& writing);
/// Gives the `Takes` section, which lists them again.
Element write_takes(Writing& writing, double frames_per_second);

ControlPoints find_control_points(const Mesh& mesh);
/// `slots` has the material slot of each surface.
ObjectId write_geometry(Writing& writing, const Mesh& mesh, const ControlPoints& points,
                        std::span<const std::int32_t> slots);
void write_shapes(Writing& writing, const Mesh& mesh, const ControlPoints& points,
                  ObjectId geometry);
void write_skin(Writing& writing, NodeIndex node, const ControlPoints& points, ObjectId geometry,
                Binding& binding);
/// A plain white material, for surfaces that have none in a mesh whose others do.
ObjectId write_default_material(Writing& writing);

inline std::string uv_set_name(int set) { return fmt::format("uv{}", set); }

/// Appends a vector's numbers to an array.
template <class Vector>
void append(std::vector<double>& numbers, Vector vector, double factor = 1) {
  for (int i = 0; i < Vector::length(); ++i) numbers.push_back(vector[i] * factor);
}

}  // namespace ossa::fbx

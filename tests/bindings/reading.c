/* Touches every array that a scene hands out, over the whole length that it states. */
#include <math.h>
#include <string.h>

#include "expect.h"

static int are_finite(const float* values, size_t count) {
  for (size_t i = 0; values != NULL && i < count; ++i) {
    if (!isfinite(values[i])) return 0;
  }
  return 1;
}

static void read_surface(const ossa_surface* it, const ossa_skin* skin) {
  EXPECT(it->triangle_count > 0 && it->positions != NULL);
  for (size_t i = 0; i < 3 * it->triangle_count; ++i) EXPECT(it->triangles[i] < it->vertex_count);
  EXPECT(are_finite(it->positions, 3 * it->vertex_count));
  EXPECT(are_finite(it->normals, 3 * it->vertex_count));
  EXPECT(are_finite(it->uvs, 2 * it->vertex_count));
  for (size_t v = 0; v < it->vertex_count; ++v) {
    float sum = 0;
    for (uint32_t i = it->first_influence[v]; i < it->first_influence[v + 1]; ++i) {
      EXPECT(it->influences[i].joint < (uint32_t)skin->joint_count);
      sum += it->influences[i].weight;
    }
    EXPECT(fabsf(sum - 1) < 1e-4f);
  }
}

static void read_meshes(const ossa_scene* scene, int32_t node_count) {
  int surfaces = 0;
  for (int32_t n = 0; n < node_count; ++n) {
    ossa_node node;
    ossa_mesh mesh;
    ossa_skin skin;
    OK(ossa_scene_get_node(scene, n, &node));
    EXPECT(node.parent < n);
    if (node.mesh == OSSA_NONE) continue;
    OK(ossa_scene_get_mesh(scene, node.mesh, &mesh));
    OK(ossa_scene_get_skin(scene, node.skin, &skin));
    for (int32_t j = 0; j < skin.joint_count; ++j) {
      EXPECT(skin.joints[j] < node_count && fabsf(skin.inverse_binds[j].m[15] - 1) < 1e-5f);
    }
    for (int32_t s = 0; s < mesh.surface_count; ++s, ++surfaces) {
      ossa_surface surface;
      ossa_material material;
      OK(ossa_scene_get_surface(scene, node.mesh, s, &surface));
      OK(ossa_scene_get_material(scene, surface.material, &material));
      read_surface(&surface, &skin);
    }
  }
  EXPECT(surfaces > 0);
}

static void read_walk(const ossa_scene* scene) {
  int32_t index;
  ossa_clip clip;
  ossa_contact contact;
  OK(ossa_scene_find_clip(scene, "walk", &index));
  OK(ossa_scene_get_clip(scene, index, &clip));
  EXPECT(clip.track_count > 10 && clip.ground_velocity[2] > 0.5f);
  for (int32_t i = 0; i < clip.track_count; ++i) {
    ossa_track track;
    OK(ossa_scene_get_track(scene, index, i, &track));
    EXPECT(track.times[track.key_count - 1] <= clip.end_s);
    EXPECT(are_finite(track.values, track.width * track.key_count));
  }
  OK(ossa_scene_get_contact(scene, index, clip.contact_count - 1, &contact));
  EXPECT(strstr(contact.role, "Foot") || strstr(contact.role, "Toes"));
}

/* The sampler and the skinner outlive the scene that they were made from. */
static void pin_a_socket(const ossa_scene* scene) {
  const ossa_socket_pin pin = {"socket.head", {0.1f, 2, 0.3f}};
  ossa_scene* pinned;
  ossa_sampler* rest;
  int32_t socket;
  OK(ossa_scene_set_sockets(scene, &pin, 1, &pinned, NULL));
  OK(ossa_scene_find_node(pinned, pin.socket, &socket));
  REFUSED(ossa_scene_find_node(scene, pin.socket, &(int32_t){0}), NAME);
  Frame frame = new_frame(pinned);
  OK(ossa_sampler_create(pinned, OSSA_NONE, &rest));
  OK(ossa_sampler_sample(rest, 0, frame.local, frame.nodes, NULL, 0));
  OK(ossa_scene_local_to_world(pinned, frame.local, frame.world, frame.nodes));
  for (int i = 0; i < 3; ++i)
    EXPECT(fabsf(frame.world[socket].m[12 + i] - pin.position[i]) < 1e-5f);
  const double skinned = skin_frame(&frame);

  OK(ossa_scene_free(pinned));
  OK(ossa_sampler_sample(rest, 0, frame.local, frame.nodes, NULL, 0));
  EXPECT(skin_frame(&frame) == skinned);
  OK(ossa_sampler_free(rest));
  free_frame(&frame);
}

void test_reading(void) {
  ossa_scene* scene = new_walker();
  ossa_scene_info info;
  OK(ossa_scene_get_info(scene, &info));
  read_meshes(scene, info.node_count);
  read_walk(scene);
  pin_a_socket(scene);

  char* report;
  OK(ossa_scene_check(scene, FLAGS("--only", "weights"), &report));
  EXPECT(strstr(report, "\"verdict\":\"pass\"") != NULL);
  ossa_string_free(report);
  OK(ossa_scene_free(scene));
}

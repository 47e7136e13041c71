/* A caller's mistakes. test_c_api.py passes NULL for every pointer of every function. */
#include <math.h>
#include <string.h>

#include "expect.h"

static void bad_input(const ossa_scene* scene) {
  ossa_scene* out = (ossa_scene*)scene;
  char* report = "stale";
  REFUSED(ossa_scene_load("no such file.glb", NULL, &out, &report), INPUT);
  EXPECT(out == NULL && report == NULL && strstr(ossa_last_error(), "no such file.glb"));
  REFUSED(ossa_scene_decode("glTF\2", 5, "cut.glb", NULL, &out, &report), INPUT);
  REFUSED(ossa_scene_retarget(scene, scene, FLAGS("--fps", "many"), &out, &report), INPUT);
  REFUSED(ossa_scene_mend(scene, FLAGS("--no-such-flag"), &out, &report), INPUT);
  REFUSED(ossa_scene_save(scene, "walker.xyz", NULL, &report), INPUT);
  REFUSED(ossa_scene_set_shape(scene, &(ossa_morph_weight){"ogre", 1}, 1, NULL, &out, NULL), INPUT);
  REFUSED(ossa_run(FLAGS("transmogrify"), &report), INPUT);
  OK(ossa_scene_free(NULL));
  EXPECT(*ossa_last_error() == '\0');
}

static void bad_arrays(const ossa_scene* scene) {
  Frame it = new_frame(scene);
  ossa_scene* out;
  ossa_sampler* sampler;
  OK(ossa_sampler_create(scene, 0, &sampler));
  REFUSED(ossa_sampler_sample(sampler, 0, NULL, it.nodes, NULL, 0), ARGUMENT);
  REFUSED(ossa_sampler_sample(sampler, 0, it.local, it.nodes - 1, NULL, 0), ARGUMENT);
  REFUSED(ossa_sampler_sample(sampler, 0, it.local, it.nodes, it.normals, it.morphs + 1), ARGUMENT);
  REFUSED(ossa_sampler_sample(sampler, NAN, it.local, it.nodes, NULL, 0), ARGUMENT);
  OK(ossa_sampler_sample(sampler, 3e38f, it.local, it.nodes, NULL, 0));
  OK(ossa_sampler_sample(sampler, -3e38f, it.local, it.nodes, NULL, 0));
  REFUSED(ossa_scene_local_to_world(scene, it.local, it.world, it.nodes + 1), ARGUMENT);
  REFUSED(ossa_skinner_deform(it.skinner, it.world, it.nodes, NULL, 0, it.positions, NULL, 1),
          ARGUMENT);
  REFUSED(ossa_scene_set_shape(scene, &(ossa_morph_weight){NULL, 1}, 1, NULL, &out, NULL),
          ARGUMENT);
  REFUSED(ossa_scene_set_sockets(scene, &(ossa_socket_pin){"socket.head", {NAN}}, 1, &out, NULL),
          ARGUMENT);
  REFUSED(ossa_set_thread_count(-1), ARGUMENT);
  OK(ossa_sampler_free(sampler));
  free_frame(&it);
}

/* Indices that were true of one scene, used on another. */
static void stale_indices(const ossa_scene* walker) {
  ossa_scene *bare = load("builtin:mannequin"), *with_sockets;
  ossa_sampler* sampler;
  int32_t clip, socket;
  OK(ossa_scene_find_clip(walker, "walk", &clip));
  REFUSED(ossa_scene_get_clip(bare, clip, &(ossa_clip){0}), INDEX);
  REFUSED(ossa_scene_get_track(bare, clip, 0, &(ossa_track){0}), INDEX);
  REFUSED(ossa_sampler_create(bare, clip, &sampler), INDEX);
  REFUSED(ossa_sampler_create(walker, -2, &sampler), INDEX);
  OK(ossa_scene_set_sockets(bare, NULL, 0, &with_sockets, NULL));
  OK(ossa_scene_find_node(with_sockets, "socket.back", &socket));
  REFUSED(ossa_scene_get_node(bare, socket, &(ossa_node){0}), INDEX);
  REFUSED(ossa_scene_find_role(bare, "tail", &socket), NAME);
  OK(ossa_scene_free(with_sockets));
  OK(ossa_scene_free(bare));
}

static void stale_handles(const ossa_scene* scene) {
  ossa_sampler *freed, *next;
  ossa_scene_info info;
  OK(ossa_sampler_create(scene, 0, &freed));
  OK(ossa_sampler_free(freed));
  OK(ossa_sampler_create(scene, 0, &next));
  REFUSED(ossa_sampler_sample(freed, 0, NULL, 0, NULL, 0), HANDLE);
  REFUSED(ossa_sampler_free(freed), HANDLE);
  REFUSED(ossa_scene_get_info((ossa_scene*)next, &info), HANDLE);
  REFUSED(ossa_scene_free((ossa_scene*)next), HANDLE);
  REFUSED(ossa_scene_get_info(NULL, &info), ARGUMENT);
  REFUSED(ossa_scene_get_info(scene, NULL), ARGUMENT);
  OK(ossa_sampler_free(next));
}

void test_refusals(void) {
  ossa_scene* scene = new_walker();
  bad_input(scene);
  bad_arrays(scene);
  stale_indices(scene);
  stale_handles(scene);
  OK(ossa_scene_free(scene));
}

/* The calls of a frame allocate nothing. glibc lets a program stand in for its malloc, which C++'s
 * `new` calls; the sanitizers have taken that place themselves. */
#include "expect.h"

#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

static _Thread_local size_t allocations;

void* __libc_malloc(size_t size);

void* malloc(size_t size) {
  ++allocations;
  return __libc_malloc(size);
}

void test_allocation(void) {
  ossa_repertoire* repertoire = new_repertoire();
  ossa_scene *scene, *walker = new_walker();
  ossa_performer* performer;
  ossa_sampler* sampler;
  OK(ossa_repertoire_copy_scene(repertoire, &scene));
  OK(ossa_performer_create(repertoire, NULL, NULL, 0, &performer));
  OK(ossa_sampler_create(walker, 0, &sampler));
  Frame live = new_frame(scene), played = new_frame(walker);
  EXPECT(allocations > 1000); /* The library's are counted. */

  const size_t before = allocations;
  for (int i = 0; i < 20; ++i) {
    OK(ossa_sampler_sample(sampler, 0.03f * i, played.local, played.nodes, NULL, 0));
    OK(ossa_scene_local_to_world(walker, played.local, played.world, played.nodes));
    const ossa_cue cue = {.position = {0.05f * i}, .beat = OSSA_INTENT_NOD, .mouth = {0.5f}};
    OK(ossa_performer_update(performer, &cue, 0.03f));
    OK(ossa_performer_get_pose(performer, NULL, live.world, live.nodes, live.weights, live.morphs));
    skin_frame(&live);
  }
  EXPECT(allocations == before);

  free_frame(&live);
  free_frame(&played);
  OK(ossa_sampler_free(sampler));
  OK(ossa_performer_free(performer));
  OK(ossa_repertoire_free(repertoire));
  OK(ossa_scene_free(scene));
  OK(ossa_scene_free(walker));
}

#else
void test_allocation(void) {}
#endif

/* Each promise that ossa.h makes about threads. POSIX's, which ThreadSanitizer follows. */
#include <pthread.h>
#include <string.h>

#include "expect.h"

enum { thread_count = 4, frame_count = 12 };

typedef struct Work {
  int32_t number;
  ossa_scene* scene;
  ossa_sampler* sampler;
  ossa_skinner* skinner; /**< Shared, if not NULL. */
  ossa_repertoire* repertoire;
  ossa_performer* performer;
  double result;
} Work;

/** Runs the task on several threads at once and then alone, which must all give one result. */
static void expect_agreement(void* (*task)(void*), Work shared) {
  pthread_t threads[thread_count];
  Work works[thread_count];
  for (int i = 0; i < thread_count; ++i) {
    works[i] = shared;
    works[i].number = i + 1;
    EXPECT(pthread_create(&threads[i], NULL, task, &works[i]) == 0);
  }
  for (int i = 0; i < thread_count; ++i) pthread_join(threads[i], NULL);
  task(&shared);
  for (int i = 0; i < thread_count; ++i) EXPECT(works[i].result == shared.result);
}

/* The scene works out its roles, triangles and packed meshes on first use. */
static void* play_shared(void* argument) {
  Work* work = argument;
  ossa_surface surface;
  int32_t hand;
  OK(ossa_scene_get_surface(work->scene, 0, 0, &surface));
  OK(ossa_scene_find_role(work->scene, "leftHand", &hand));
  Frame frame = new_frame(work->scene), used = frame;
  if (work->skinner != NULL) used.skinner = work->skinner;
  work->result = surface.triangles[3 * surface.triangle_count - 1];
  for (int i = 0; i < frame_count; ++i) {
    OK(ossa_sampler_sample(work->sampler, 0.07f * i, used.local, used.nodes, used.weights,
                           used.morphs));
    OK(ossa_scene_local_to_world(work->scene, used.local, used.world, used.nodes));
    work->result += skin_frame(&used) + used.world[hand].m[14];
  }
  free_frame(&frame);
  return NULL;
}

static void* play_own(void* argument) {
  Work* work = argument;
  char* report;
  ossa_scene* mirrored;
  OK(ossa_scene_retarget(work->scene, work->scene, FLAGS("--mirror", "--replace"), &mirrored,
                         NULL));
  work->scene = mirrored;
  OK(ossa_sampler_create(mirrored, 0, &work->sampler));
  play_shared(work);
  OK(ossa_sampler_free(work->sampler));
  OK(ossa_scene_free(mirrored));
  OK(ossa_run(FLAGS("info", "builtin:nod"), &report));
  work->result += strlen(report);
  ossa_string_free(report);
  return NULL;
}

/* Each thread walks a performer of its own, and they all update and read one that they share. */
static void* perform(void* argument) {
  Work* work = argument;
  ossa_scene* scene;
  ossa_performer* own;
  OK(ossa_repertoire_copy_scene(work->repertoire, &scene));
  OK(ossa_performer_create(work->repertoire, NULL, NULL, 0, &own));
  Frame frame = new_frame(scene);
  for (int i = 0; i < frame_count; ++i) {
    OK(ossa_performer_update(work->performer, &(ossa_cue){.speaking = 1}, 0.03f));
    OK(ossa_performer_get_pose(work->performer, frame.local, NULL, frame.nodes, NULL, 0));
    OK(ossa_performer_update(own, &(ossa_cue){.position = {0.05f * i}}, 0.03f));
  }
  OK(ossa_performer_get_pose(own, NULL, frame.world, frame.nodes, frame.weights, frame.morphs));
  work->result = skin_frame(&frame);
  free_frame(&frame);
  OK(ossa_performer_free(own));
  OK(ossa_scene_free(scene));
  return NULL;
}

static void* keep_own_error(void* argument) {
  const Work* work = argument;
  char expected[32];
  snprintf(expected, sizeof expected, "no clip %d;", 100 + work->number);
  for (int i = 0; i < 200; ++i) {
    REFUSED(ossa_scene_get_clip(work->scene, 100 + work->number, &(ossa_clip){0}), INDEX);
    EXPECT(strstr(ossa_last_error(), expected) != NULL);
  }
  return NULL;
}

/* One thread frees the sampler under the others, whose calls finish or are refused. */
static void* sample_until_freed(void* argument) {
  const Work* work = argument;
  Frame frame = new_frame(work->scene);
  ossa_status status = OSSA_OK;
  for (int i = 0; status == OSSA_OK; ++i) {
    if (work->number == thread_count && i == 50) OK(ossa_sampler_free(work->sampler));
    status = ossa_sampler_sample(work->sampler, 0.01f * i, frame.local, frame.nodes, NULL, 0);
  }
  REFUSED(status, HANDLE);
  free_frame(&frame);
  return NULL;
}

void test_threads(void) {
  Work work = {.scene = new_walker()};
  OK(ossa_sampler_create(work.scene, 0, &work.sampler));
  expect_agreement(play_shared, work);
  expect_agreement(play_own, work);
  expect_agreement(keep_own_error, work);
  OK(ossa_skinner_create(work.scene, &work.skinner));
  expect_agreement(play_shared, work);
  expect_agreement(sample_until_freed, work);
  OK(ossa_skinner_free(work.skinner));
  work.repertoire = new_repertoire();
  OK(ossa_performer_create(work.repertoire, NULL, NULL, 0, &work.performer));
  expect_agreement(perform, work);
  OK(ossa_performer_free(work.performer));
  OK(ossa_repertoire_free(work.repertoire));
  OK(ossa_scene_free(work.scene));
}

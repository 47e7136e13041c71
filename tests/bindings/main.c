#include "expect.h"

ossa_scene* load(const char* name) {
  ossa_scene* scene;
  OK(ossa_scene_load(name, NULL, &scene, NULL));
  return scene;
}

ossa_scene* new_walker(void) {
  ossa_scene *body = load("builtin:mannequin"), *walk = load("builtin:walk"), *walker;
  OK(ossa_scene_retarget(body, walk, FLAGS("--in-place"), &walker, NULL));
  OK(ossa_scene_free(body));
  OK(ossa_scene_free(walk));
  return walker;
}

Frame new_frame(const ossa_scene* scene) {
  ossa_scene_info info;
  ossa_skinner_info skin;
  Frame frame;
  OK(ossa_scene_get_info(scene, &info));
  OK(ossa_skinner_create(scene, &frame.skinner));
  OK(ossa_skinner_get_info(frame.skinner, &skin));
  frame.nodes = info.node_count;
  frame.morphs = info.morph_count;
  frame.vertices = skin.vertex_count;
  frame.local = calloc(frame.nodes, sizeof(ossa_transform));
  frame.world = calloc(frame.nodes, sizeof(ossa_matrix));
  frame.weights = calloc(frame.morphs, sizeof(float));
  frame.positions = calloc(3 * frame.vertices, sizeof(float));
  frame.normals = calloc(3 * frame.vertices, sizeof(float));
  return frame;
}

void free_frame(Frame* frame) {
  free(frame->local);
  free(frame->world);
  free(frame->weights);
  free(frame->positions);
  free(frame->normals);
  OK(ossa_skinner_free(frame->skinner));
}

double skin_frame(Frame* frame) {
  OK(ossa_skinner_deform(frame->skinner, frame->world, frame->nodes, frame->weights, frame->morphs,
                         frame->positions, frame->normals, frame->vertices));
  double sum = 0;
  for (size_t i = 0; i < 3 * frame->vertices; ++i) sum += (i % 7 + 1.0) * frame->positions[i];
  return sum;
}

int main(void) {
  EXPECT(ossa_abi_version() == OSSA_ABI_VERSION);
#ifdef __SANITIZE_THREAD__
  /* TBB is not instrumented, so every hand-over to one of its workers would look like a race. */
  OK(ossa_set_thread_count(1));
#endif
  test_reading();
  test_refusals();
  test_performing();
  test_allocation();
  test_threads();
  EXPECT(ossa_handle_count() == 0);
  return 0;
}

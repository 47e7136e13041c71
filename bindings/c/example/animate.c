/* Puts a motion on a character, skins a few frames of it as a game would, and saves the result.
 *
 *     animate builtin:mannequin builtin:walk walking.glb
 */
#include <ossa.h>
#include <stdio.h>
#include <stdlib.h>

static void require(ossa_status status) {
  if (status == OSSA_OK) return;
  fprintf(stderr, "%s\n", ossa_last_error());
  if (status != OSSA_CHECK_FAILED) exit(2);
}

static float top_of(const float* positions, size_t vertex_count) {
  float top = 0;
  for (size_t v = 0; v < vertex_count; ++v) {
    if (positions[3 * v + 1] > top) top = positions[3 * v + 1];
  }
  return top;
}

static void play_last_clip(const ossa_scene* scene) {
  ossa_scene_info info;
  ossa_clip clip;
  ossa_sampler* sampler;
  ossa_skinner* skinner;
  ossa_skinner_info skin;
  require(ossa_scene_get_info(scene, &info));
  require(ossa_scene_get_clip(scene, info.clip_count - 1, &clip));
  require(ossa_sampler_create(scene, info.clip_count - 1, &sampler));
  require(ossa_skinner_create(scene, &skinner));
  require(ossa_skinner_get_info(skinner, &skin));

  const size_t nodes = info.node_count, morphs = info.morph_count;
  ossa_transform* local = calloc(nodes, sizeof *local);
  ossa_matrix* world = calloc(nodes, sizeof *world);
  float* weights = calloc(morphs, sizeof *weights);
  float* positions = calloc(3 * skin.vertex_count, sizeof *positions);

  for (float time_s = clip.start_s; time_s <= clip.end_s; time_s += 0.25f) {
    require(ossa_sampler_sample(sampler, time_s, local, nodes, weights, morphs));
    require(ossa_scene_local_to_world(scene, local, world, nodes));
    require(ossa_skinner_deform(skinner, world, nodes, weights, morphs, positions, NULL,
                                skin.vertex_count));
    printf("%s at %.2f s: %.3f m tall\n", clip.name, time_s, top_of(positions, skin.vertex_count));
  }

  free(positions);
  free(weights);
  free(world);
  free(local);
  ossa_skinner_free(skinner);
  ossa_sampler_free(sampler);
}

int main(int argc, char** argv) {
  if (argc != 4) {
    fprintf(stderr, "usage: animate CHARACTER MOTION OUT\n");
    return 2;
  }
  ossa_scene *character, *motion, *animated;
  const char* flags[] = {"--in-place", NULL};
  require(ossa_scene_load(argv[1], NULL, &character, NULL));
  require(ossa_scene_load(argv[2], NULL, &motion, NULL));
  require(ossa_scene_retarget(character, motion, flags, &animated, NULL));
  ossa_scene_free(motion);
  ossa_scene_free(character);

  play_last_clip(animated);
  require(ossa_scene_save(animated, argv[3], NULL, NULL));
  ossa_scene_free(animated);
  return 0;
}

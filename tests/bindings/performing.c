#include <math.h>
#include <string.h>

#include "expect.h"

static float ramp(void* slope, float x, float z) {
  (void)x;
  return *(const float*)slope * z;
}

ossa_repertoire* new_repertoire(void) {
  ossa_scene* body = load("builtin:mannequin");
  ossa_repertoire* repertoire;
  OK(ossa_repertoire_create(body, NULL, &repertoire, NULL));
  OK(ossa_scene_free(body));
  return repertoire;
}

static void bad_cues(ossa_performer* performer, Frame* frame) {
  const float nowhere[3] = {0, NAN, 0};
  const ossa_placement lost = {{0}, INFINITY};
  const ossa_cue wrong_numbers[] = {{.position = {NAN}},
                                    {.look_at = nowhere},
                                    {.mouth = {0, 0, 0, 0, NAN}},
                                    {.trajectory_count = 1},
                                    {.trajectory = &lost, .trajectory_count = 1}};
  const double before = skin_frame(frame);
  for (size_t i = 0; i < sizeof wrong_numbers / sizeof *wrong_numbers; ++i) {
    REFUSED(ossa_performer_update(performer, &wrong_numbers[i], 0.1f), ARGUMENT);
  }
  REFUSED(ossa_performer_update(performer, &(ossa_cue){.beat = 9}, 0.1f), INDEX);
  REFUSED(ossa_performer_update(performer, &(ossa_cue){.expressions = {{99, 1}}}, 0.1f), INDEX);
  REFUSED(ossa_performer_update(performer, &(ossa_cue){.take = 0}, -1), ARGUMENT);
  REFUSED(ossa_performer_get_pose(performer, NULL, frame->world, frame->nodes - 1, NULL, 0),
          ARGUMENT);
  OK(ossa_performer_get_pose(performer, NULL, frame->world, frame->nodes, NULL, 0));
  EXPECT(skin_frame(frame) == before);
}

/* The performer outlives its repertoire, walks up a ramp and nods on the way. */
void test_performing(void) {
  ossa_repertoire* repertoire = new_repertoire();
  ossa_scene* scene;
  ossa_performer* performer;
  ossa_chosen_clip walk;
  ossa_intent nod;
  int32_t foot;
  float slope = 0.2f;
  OK(ossa_repertoire_get_clip(repertoire, OSSA_INTENT_WALK, &walk));
  EXPECT(strcmp(walk.source, "procedural") == 0 && walk.speed_m_s > 0.5f);
  OK(ossa_repertoire_copy_scene(repertoire, &scene));
  OK(ossa_performer_create(repertoire, ramp, &slope, 0, &performer));
  OK(ossa_repertoire_free(repertoire));
  OK(ossa_find_intent("agrees", &nod));
  OK(ossa_scene_find_role(scene, "leftFoot", &foot));

  Frame frame = new_frame(scene);
  ossa_decision decision;
  for (int i = 0; i <= 90; ++i) {
    const ossa_cue cue = {.position = {0, 0, 0.05f * i}, .beat = i < 80 ? OSSA_INTENT_NONE : nod};
    OK(ossa_performer_update(performer, &cue, 1 / 30.0f));
  }
  OK(ossa_performer_get_decision(performer, &decision));
  EXPECT(decision.intent == OSSA_INTENT_WALK && decision.overlay == OSSA_INTENT_NOD);
  OK(ossa_performer_get_pose(performer, frame.local, frame.world, frame.nodes, frame.weights,
                             frame.morphs));
  const float* ankle = frame.world[foot].m + 12;
  EXPECT(fabsf(ankle[2] - 4.5f) < 0.7f && fabsf(ankle[1] - slope * ankle[2] - 0.15f) < 0.15f);
  bad_cues(performer, &frame);

  slope = NAN;
  REFUSED(ossa_performer_update(performer, &(ossa_cue){.position = {0, 0, 4.55f}}, 0.03f),
          ARGUMENT);
  free_frame(&frame);
  OK(ossa_performer_free(performer));
  OK(ossa_scene_free(scene));
}

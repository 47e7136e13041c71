/* What the parts of the C API's test share. It is C, so that it also tries ossa.h as C. */
#pragma once

#include <ossa.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                                                                   \
  do {                                                                                      \
    if (condition) break;                                                                   \
    fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, ossa_last_error()); \
    exit(1);                                                                                \
  } while (0)

#define OK(call) EXPECT((call) == OSSA_OK)
#define REFUSED(call, why) EXPECT((call) == OSSA_ERROR_##why && *ossa_last_error() != '\0')
#define FLAGS(...) ((const char* const[]){__VA_ARGS__, NULL})

/** Room for one frame of a scene. Each array is exactly its size, for AddressSanitizer. */
typedef struct Frame {
  size_t nodes, morphs, vertices;
  ossa_transform* local;
  ossa_matrix* world;
  float *weights, *positions, *normals;
  ossa_skinner* skinner;
} Frame;

Frame new_frame(const ossa_scene* scene);
void free_frame(Frame* frame);
/** Skins `world` and `weights`, and gives a sum that changes if any vertex does. */
double skin_frame(Frame* frame);

ossa_scene* load(const char* name);
/** The mannequin with "walk" as its only clip. */
ossa_scene* new_walker(void);
ossa_repertoire* new_repertoire(void);

void test_allocation(void);
void test_performing(void);
void test_reading(void);
void test_refusals(void);
void test_threads(void);

/* Ossa's C API. docs/c-api.md is its guide.
 *
 * Space.      Metres and seconds, right-handed, +Y up, xyzw quaternions, column-major matrices.
 * Text.       UTF-8, paths included.
 * Errors.     A function that can fail returns an ossa_status, and ossa_last_error() says why. No
 *             exception leaves the library. After an error, a handle or string that was to be
 *             returned is NULL.
 * Ownership.  You free each handle and each `char*` that you are given. Any other pointer that you
 *             are given belongs to the handle that it came from, and is valid until that is freed;
 *             an empty array is NULL. No handle needs another to stay alive, and the library keeps
 *             no pointer of yours but a ground callback's.
 * Threads.    Any function may be called from any thread. Calls on one skinner or performer take
 *             turns, so give each thread its own. Every other kind of handle never changes, and
 *             threads share it freely.
 * Flags.      `flags` is NULL, or a list that ends with NULL, of the flags of the `ossa` command
 *             that does the same job: {"--in-place", "--fps", "30", NULL}.
 * Reports.    `out_report` is NULL, or takes the JSON object that the command prints with --json,
 *             which has the warnings. Free it with ossa_string_free().
 */
#ifndef OSSA_H
#define OSSA_H

#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define OSSA_API __attribute__((visibility("default")))
#elif defined(OSSA_EXPORTS)
#define OSSA_API __declspec(dllexport)
#else
#define OSSA_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The library ---- */

/** Rises when a function or a struct of this header changes. Additions leave it as it is. */
#define OSSA_ABI_VERSION 1

/** In place of an index: there is no such part. */
#define OSSA_NONE (-1)

typedef enum ossa_status {
  OSSA_OK = 0,
  /** Not an error: all was returned or written, but the report lists `failures`. */
  OSSA_CHECK_FAILED = 1,
  OSSA_ERROR_INPUT = 2,    /**< A bad file or flag. */
  OSSA_ERROR_ARGUMENT = 3, /**< NULL, a number that is not finite, or an array of the wrong size. */
  OSSA_ERROR_HANDLE = 4,   /**< A handle that was freed, or is of another kind. */
  OSSA_ERROR_INDEX = 5,    /**< An index that this scene does not have. */
  OSSA_ERROR_NAME = 6,     /**< A name that this scene does not have. */
  OSSA_ERROR_MEMORY = 7,
  OSSA_ERROR_INTERNAL = 8
} ossa_status;

/** The release, such as "1.2.3". */
OSSA_API const char* ossa_version(void);
/** The OSSA_ABI_VERSION that the library was built with. */
OSSA_API int32_t ossa_abi_version(void);
/** Why this thread's latest call did not return OSSA_OK, or "". Valid until its next call. */
OSSA_API const char* ossa_last_error(void);
/** Limits each later call that has no --threads flag; 0, the default, is one thread a core. */
OSSA_API ossa_status ossa_set_thread_count(int32_t count);
/** How many handles have not been freed, for finding leaks. */
OSSA_API size_t ossa_handle_count(void);
OSSA_API void ossa_string_free(char* text);

/** Runs any command of the program: {"make", "hero.glb", "walk.bvh", "-o", "out.glb", NULL}. */
OSSA_API ossa_status ossa_run(const char* const* arguments, char** out_report);
/** Where the `ossa` program that belongs to this library is. */
OSSA_API ossa_status ossa_program_path(char** out_path);

/* ---- Loading and saving ---- */

/** All that a file holds. It never changes: a stage gives a new scene, which shares its arrays. */
typedef struct ossa_scene ossa_scene;

/** Reads a file of any format, or a part such as "builtin:mannequin" or "builtin:walk".
 *  Flags: --units, --up, --facing, --allow-folder, --map. */
OSSA_API ossa_status ossa_scene_load(const char* path, const char* const* flags,
                                     ossa_scene** out_scene, char** out_report);
/** The same from memory, for any format but USD. `path` tells the format and where side files
 *  are, and need not exist. */
OSSA_API ossa_status ossa_scene_decode(const void* bytes, size_t size, const char* path,
                                       const char* const* flags, ossa_scene** out_scene,
                                       char** out_report);
/** Writes the format of the path's extension. Flags: --target, --compress, --split and the other
 *  flags for saving. */
OSSA_API ossa_status ossa_scene_save(const ossa_scene* scene, const char* path,
                                     const char* const* flags, char** out_report);
/** Like each function that frees, it does nothing with NULL, and refuses a freed handle. */
OSSA_API ossa_status ossa_scene_free(ossa_scene* scene);

/* ---- Stages, in memory ---- */

/** Adds the clips of `motion` after the character's own. Flags: those of `ossa retarget` that
 *  choose and change clips. */
OSSA_API ossa_status ossa_scene_retarget(const ossa_scene* character, const ossa_scene* motion,
                                         const char* const* flags, ossa_scene** out_scene,
                                         char** out_report);
/** Gives a bare mesh a skeleton and skin, or converts a rig. Flags: as `ossa rig`. */
OSSA_API ossa_status ossa_scene_rig(const ossa_scene* scene, const char* const* flags,
                                    ossa_scene** out_scene, char** out_report);
/** Repairs the weights and keeps the limbs' volume. Flags: as `ossa mend`. */
OSSA_API ossa_status ossa_scene_mend(const ossa_scene* scene, const char* const* flags,
                                     ossa_scene** out_scene, char** out_report);
/** Flags: --wear, --shell, --attach, --hold, --fix, --remove-hidden. */
OSSA_API ossa_status ossa_scene_dress(const ossa_scene* scene, const char* const* flags,
                                      ossa_scene** out_scene, char** out_report);
/** Measures the rig, and the skin on every frame. Flags: --only, --clip, --skinning, --strict,
 *  --limits, --baseline, --report, --junit, --trace. */
OSSA_API ossa_status ossa_scene_check(const ossa_scene* scene, const char* const* flags,
                                      char** out_report);

typedef struct ossa_morph_weight {
  const char* morph;
  float weight;
} ossa_morph_weight;

/** Gives the body that mix of its shape morphs, and the others 0. Joints and sockets move with it,
 *  at rest and in every clip. Flags: --template, --templates, --bake-shape. */
OSSA_API ossa_status ossa_scene_set_shape(const ossa_scene* scene, const ossa_morph_weight* shape,
                                          size_t count, const char* const* flags,
                                          ossa_scene** out_scene, char** out_report);

typedef struct ossa_socket_pin {
  const char* socket; /**< Such as "socket.hand.R". */
  float position[3];  /**< In the world, at rest. */
} ossa_socket_pin;

/** Appends the six sockets that a humanoid lacks, and moves those that are pinned. */
OSSA_API ossa_status ossa_scene_set_sockets(const ossa_scene* scene, const ossa_socket_pin* pins,
                                            size_t count, ossa_scene** out_scene,
                                            char** out_report);

/* ---- Reading a scene ---- */

typedef enum ossa_skinning {
  OSSA_SKINNING_LINEAR,
  OSSA_SKINNING_DUAL,
  OSSA_SKINNING_BLEND /**< Each vertex lies between the two, by its `dual_shares`. */
} ossa_skinning;

typedef struct ossa_scene_info {
  const char* format; /**< Of the file that it came from: "GLB". */
  int32_t node_count, mesh_count, skin_count, morph_count, material_count, image_count, clip_count;
  ossa_skinning skinning;
} ossa_scene_info;

/** Scale, then rotation, then translation. */
typedef struct ossa_transform {
  float translation[3], rotation[4], scale[3];
} ossa_transform;

typedef struct ossa_matrix {
  float m[16];
} ossa_matrix;

typedef enum ossa_node_kind {
  OSSA_NODE_OBJECT,
  OSSA_NODE_JOINT,
  OSSA_NODE_TIP, /**< Only marks where its parent's bone ends. */
  OSSA_NODE_SOCKET
} ossa_node_kind;

typedef struct ossa_node {
  const char* name; /**< May be empty, and may repeat. */
  ossa_node_kind kind;
  int32_t parent; /**< Lower than the node's own index. */
  int32_t mesh, skin;
  ossa_transform rest; /**< Relative to the parent. */
} ossa_node;

typedef struct ossa_mesh {
  const char* name;
  int32_t surface_count, target_count;
  int32_t is_gear;
} ossa_mesh;

typedef struct ossa_influence {
  uint32_t joint; /**< A position in the skin's `joints`. */
  float weight;
} ossa_influence;

/** The part of a mesh that has one material. */
typedef struct ossa_surface {
  int32_t material, uv_set_count;
  size_t vertex_count, triangle_count;
  const uint32_t* triangles; /**< 3 each, counter-clockwise. Lines and points have none. */
  const float* positions;    /**< 3 a vertex. */
  const float* normals;      /**< 3 a vertex, or NULL. */
  const float* tangents;     /**< 4 a vertex, or NULL. */
  const float* uvs;          /**< The first set: 2 a vertex from the top left, or NULL. */
  const float* colors;       /**< Linear RGBA, or NULL. */
  const float* dual_shares;  /**< 1 a vertex, or NULL. */
  /** Vertex v has the influences from first_influence[v] up to first_influence[v + 1], of any
   *  number, whose weights add up to 1. Both are NULL without a skin. */
  const uint32_t* first_influence;
  const ossa_influence* influences;
} ossa_surface;

/** How one morph moves one surface. A morph with in-betweens has several targets in a mesh. */
typedef struct ossa_morph_target {
  int32_t morph;
  float full_at; /**< The morph's weight at which this shape is reached. */
  size_t count;
  const uint32_t* vertices; /**< Ascending; the others do not move. */
  const float* positions;   /**< Offsets, 3 for each of `vertices`. */
  const float* normals;     /**< The same, or NULL. */
} ossa_morph_target;

/** A vertex goes to the sum of weight * world(joint) * inverse_bind * vertex. */
typedef struct ossa_skin {
  const char* name;
  int32_t joint_count;
  const int32_t* joints; /**< Nodes. */
  const ossa_matrix* inverse_binds;
} ossa_skin;

typedef enum ossa_morph_kind {
  OSSA_MORPH_EXPRESSION,
  OSSA_MORPH_SHAPE,
  OSSA_MORPH_CORRECTIVE
} ossa_morph_kind;

typedef struct ossa_morph {
  const char* name;
  ossa_morph_kind kind;
  float rest_weight;
} ossa_morph;

/** glTF's metallic-roughness model. Colours are linear. */
typedef struct ossa_material {
  const char* name;
  float base_color[4], emissive[3], metallic, roughness;
  int32_t base_color_image, metallic_roughness_image, normal_image, occlusion_image, emissive_image;
  int32_t double_sided;
} ossa_material;

/** As its file encoded it. */
typedef struct ossa_image {
  const char* name;
  const char* mime_type;
  size_t size;
  const void* bytes;
} ossa_image;

typedef struct ossa_clip {
  const char* name;
  float start_s, end_s; /**< Its first and last key. */
  float fps;
  int32_t loop;
  float ground_velocity[3]; /**< In place: how fast to move the body for its feet to stay put. */
  int32_t track_count, contact_count, event_count;
} ossa_clip;

typedef enum ossa_property {
  OSSA_PROPERTY_TRANSLATION,
  OSSA_PROPERTY_ROTATION,
  OSSA_PROPERTY_SCALE,
  OSSA_PROPERTY_WEIGHT /**< Of a morph, or blend shape. */
} ossa_property;

typedef enum ossa_interpolation {
  OSSA_INTERPOLATION_STEP,
  OSSA_INTERPOLATION_LINEAR,
  OSSA_INTERPOLATION_CUBIC /**< A key is three values: in-tangent, value, out-tangent. */
} ossa_interpolation;

typedef struct ossa_track {
  const char* name; /**< Of the target. */
  int32_t target;   /**< A morph for a weight, and otherwise a node. */
  ossa_property property;
  ossa_interpolation interpolation;
  int32_t width; /**< Floats in one value. */
  size_t key_count;
  const float* times;
  const float* values;
} ossa_track;

/** A span during which a hand or a foot is planted. */
typedef struct ossa_contact {
  const char* role;
  float start_s, end_s;
} ossa_contact;

typedef struct ossa_event {
  const char* name;
  float time_s;
} ossa_event;

OSSA_API ossa_status ossa_scene_get_info(const ossa_scene* scene, ossa_scene_info* out);
OSSA_API ossa_status ossa_scene_get_node(const ossa_scene* scene, int32_t node, ossa_node* out);
OSSA_API ossa_status ossa_scene_get_mesh(const ossa_scene* scene, int32_t mesh, ossa_mesh* out);
OSSA_API ossa_status ossa_scene_get_surface(const ossa_scene* scene, int32_t mesh, int32_t surface,
                                            ossa_surface* out);
OSSA_API ossa_status ossa_scene_get_uvs(const ossa_scene* scene, int32_t mesh, int32_t surface,
                                        int32_t uv_set, const float** out);
OSSA_API ossa_status ossa_scene_get_morph_target(const ossa_scene* scene, int32_t mesh,
                                                 int32_t surface, int32_t target,
                                                 ossa_morph_target* out);
OSSA_API ossa_status ossa_scene_get_skin(const ossa_scene* scene, int32_t skin, ossa_skin* out);
OSSA_API ossa_status ossa_scene_get_morph(const ossa_scene* scene, int32_t morph, ossa_morph* out);
OSSA_API ossa_status ossa_scene_get_material(const ossa_scene* scene, int32_t material,
                                             ossa_material* out);
OSSA_API ossa_status ossa_scene_get_image(const ossa_scene* scene, int32_t image, ossa_image* out);
OSSA_API ossa_status ossa_scene_get_clip(const ossa_scene* scene, int32_t clip, ossa_clip* out);
OSSA_API ossa_status ossa_scene_get_track(const ossa_scene* scene, int32_t clip, int32_t track,
                                          ossa_track* out);
OSSA_API ossa_status ossa_scene_get_contact(const ossa_scene* scene, int32_t clip, int32_t contact,
                                            ossa_contact* out);
OSSA_API ossa_status ossa_scene_get_event(const ossa_scene* scene, int32_t clip, int32_t event,
                                          ossa_event* out);

/* Each gives the first of that name, or returns OSSA_ERROR_NAME. */
OSSA_API ossa_status ossa_scene_find_node(const ossa_scene* scene, const char* name, int32_t* out);
OSSA_API ossa_status ossa_scene_find_morph(const ossa_scene* scene, const char* name, int32_t* out);
OSSA_API ossa_status ossa_scene_find_clip(const ossa_scene* scene, const char* name, int32_t* out);
/** The node that plays a VRM role, such as "leftHand", whatever the rig calls it. */
OSSA_API ossa_status ossa_scene_find_role(const ossa_scene* scene, const char* name, int32_t* out);

/* ---- Playing: the calls of a frame, none of which allocates ----
 *
 * Each count must be exactly the scene's. Morph weights and normals may be NULL. */

typedef struct ossa_sampler ossa_sampler;

/** With OSSA_NONE for a clip it gives the rest pose. */
OSSA_API ossa_status ossa_sampler_create(const ossa_scene* scene, int32_t clip,
                                         ossa_sampler** out_sampler);
/** Time is as the clip's keys count it; the first and the last key hold beyond them. */
OSSA_API ossa_status ossa_sampler_sample(const ossa_sampler* sampler, float time_s,
                                         ossa_transform* out_local, size_t node_count,
                                         float* out_weights, size_t morph_count);
OSSA_API ossa_status ossa_sampler_free(ossa_sampler* sampler);

OSSA_API ossa_status ossa_scene_local_to_world(const ossa_scene* scene, const ossa_transform* local,
                                               ossa_matrix* out_world, size_t node_count);

/** Poses every mesh of a scene: morphs first, then skinning by the scene's rule. */
typedef struct ossa_skinner ossa_skinner;

/** Where one surface, as one node shows it, lies in a skinner's output. */
typedef struct ossa_skinned_surface {
  int32_t node, surface;
  size_t first_vertex, vertex_count;
} ossa_skinned_surface;

typedef struct ossa_skinner_info {
  size_t vertex_count, surface_count;
  const ossa_skinned_surface* surfaces;
} ossa_skinner_info;

/** The skinners of one scene share its packed meshes. */
OSSA_API ossa_status ossa_skinner_create(const ossa_scene* scene, ossa_skinner** out_skinner);
OSSA_API ossa_status ossa_skinner_get_info(const ossa_skinner* skinner, ossa_skinner_info* out);
/** Writes 3 floats a vertex, in the world. Without `weights`, morphs have their rest weights. */
OSSA_API ossa_status ossa_skinner_deform(ossa_skinner* skinner, const ossa_matrix* world,
                                         size_t node_count, const float* weights,
                                         size_t morph_count, float* out_positions,
                                         float* out_normals, size_t vertex_count);
OSSA_API ossa_status ossa_skinner_free(ossa_skinner* skinner);

/* ---- Performing: a body that is told where to be and what to do ---- */

/** Four loops, then four one-shots. */
typedef enum ossa_intent {
  OSSA_INTENT_NONE,
  OSSA_INTENT_IDLE,
  OSSA_INTENT_TALK,
  OSSA_INTENT_WALK,
  OSSA_INTENT_RUN,
  OSSA_INTENT_GESTURE,
  OSSA_INTENT_POINT,
  OSSA_INTENT_NOD,
  OSSA_INTENT_REACT
} ossa_intent;

/** The intent of a beat's name, synonyms included: "waves goodbye" is a gesture. */
OSSA_API ossa_status ossa_find_intent(const char* name, ossa_intent* out);

/** One character with a clip for each intent, which any number of performers share. */
typedef struct ossa_repertoire ossa_repertoire;

typedef struct ossa_chosen_clip {
  const char* name;
  const char* source; /**< "map", "name", "library", "procedural", "idle" or "rest". */
  float coverage;     /**< The share of the character's roles that it moves. */
  float duration_s, speed_m_s;
} ossa_chosen_clip;

/** Flags: --profile FILE, --library FILE. `character` takes the place of the profile's own. */
OSSA_API ossa_status ossa_repertoire_create(const ossa_scene* character, const char* const* flags,
                                            ossa_repertoire** out_repertoire, char** out_report);
/** A new handle to the scene that the poses are for. It is the character, with a mouth card
 *  appended if it had no mouth to move. */
OSSA_API ossa_status ossa_repertoire_copy_scene(const ossa_repertoire* repertoire,
                                                ossa_scene** out_scene);
/** `intent` is an ossa_intent. */
OSSA_API ossa_status ossa_repertoire_get_clip(const ossa_repertoire* repertoire, int32_t intent,
                                              ossa_chosen_clip* out);
/** For "happy", a synonym such as "smile", or any expression or morph that the character has. */
OSSA_API ossa_status ossa_repertoire_find_expression(const ossa_repertoire* repertoire,
                                                     const char* name, int32_t* out);
OSSA_API ossa_status ossa_repertoire_free(ossa_repertoire* repertoire);

typedef struct ossa_performer ossa_performer;

/** The height of the ground. It is called while a performer is made or updated, on that thread,
 *  and its calls on the same performer are refused. A height that is not finite makes that call
 * fail. */
typedef float (*ossa_ground_height)(void* user, float x, float z);

typedef struct ossa_placement {
  float position[3];
  float heading_rad; /**< About +Y: 0 faces +Z, and a quarter turn +X. */
} ossa_placement;

typedef struct ossa_expression_weight {
  int32_t expression; /**< Ignored at a weight of 0. */
  float weight;
} ossa_expression_weight;

/** All that a performer is told on one frame; all zero is to idle at the origin. Points are 3
 *  floats in the world, or NULL. */
typedef struct ossa_cue {
  float position[3];        /**< The legs follow how this changes. */
  const float* heading_rad; /**< With NULL the body turns the way it goes. */
  /** Where the body will be, 0.1 s apart. A second of it lets the feet plan corners and stops. */
  const ossa_placement* trajectory;
  size_t trajectory_count;
  int32_t beat; /**< An ossa_intent. A one-shot starts when this becomes one. */
  int32_t take; /**< Change it to start the same one-shot again. */
  int32_t speaking, listening;
  const float* look_at;
  const float* point_at;
  const float* hands[2]; /**< Where the left and right wrist should be. */
  float mouth[5];        /**< See ossa_voice_get_mouth. */
  float blink;           /**< From 0, open, to 1. */
  ossa_expression_weight expressions[2];
} ossa_cue;

/** What a performer made of its last cue. */
typedef struct ossa_decision {
  ossa_intent intent;  /**< What the body is to do: a gait whenever it travels. */
  ossa_intent playing; /**< Whose clip shows most. */
  ossa_intent overlay; /**< A one-shot on the upper body, over a gait. */
  float speed_m_s, walk_weight, run_weight;
  int32_t planted[2];       /**< The left and right foot. */
  ossa_transform placement; /**< From the character's own space to the world. */
} ossa_decision;

/** With NULL for `ground`, the floor is level at the height of each cue. Otherwise `user` is kept
 *  for it, and must outlive the performer. Performers with different seeds do not breathe in step.
 */
OSSA_API ossa_status ossa_performer_create(const ossa_repertoire* repertoire,
                                           ossa_ground_height ground, void* user, uint32_t seed,
                                           ossa_performer** out_performer);
/** Moves on by `elapsed_s`, which may be 0. Allocates nothing. */
OSSA_API ossa_status ossa_performer_update(ossa_performer* performer, const ossa_cue* cue,
                                           float elapsed_s);
/** For the repertoire's scene. Any of the three arrays may be NULL. `out_world` includes the
 *  placement, and is ready for a skinner; `out_local` does not. */
OSSA_API ossa_status ossa_performer_get_pose(const ossa_performer* performer,
                                             ossa_transform* out_local, ossa_matrix* out_world,
                                             size_t node_count, float* out_weights,
                                             size_t morph_count);
OSSA_API ossa_status ossa_performer_get_decision(const ossa_performer* performer,
                                                 ossa_decision* out);
OSSA_API ossa_status ossa_performer_free(ossa_performer* performer);

/** The mouth of one speaker over the length of a recording. */
typedef struct ossa_voice ossa_voice;

OSSA_API ossa_status ossa_voice_load(const char* wav_path, ossa_voice** out_voice);
/** Writes 5 weights, of aa, ih, ou, ee and oh; all 0 outside the recording. */
OSSA_API ossa_status ossa_voice_get_mouth(const ossa_voice* voice, float time_s, float* out_mouth);
OSSA_API ossa_status ossa_voice_free(ossa_voice* voice);

/** Natural blinking, different for each seed. */
OSSA_API ossa_status ossa_get_blink(uint64_t seed, double time_s, float* out);

#ifdef __cplusplus
}
#endif

#endif

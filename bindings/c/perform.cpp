#include <bit>

#include "job.h"
#include "ossa/perform/face/blink.h"
#include "ossa/perform/face/lip_sync.h"
#include "ossa/perform/performer.h"
#include "ossa/pipeline/stage/casting.h"

using namespace ossa;
using namespace ossa::capi;
using namespace ossa::perform;

namespace {

struct RepertoireObject : Object {
  using Handle = ossa_repertoire;
  static constexpr std::string_view noun = "repertoire";

  std::shared_ptr<const Repertoire> repertoire;
};

struct PerformerObject : Object {
  using Handle = ossa_performer;
  static constexpr std::string_view noun = "performer";

  explicit PerformerObject(Performer made) : performer(std::move(made)) {}

  std::recursive_mutex lock;
  bool is_busy = false;  ///< Only its own ground callback can find it so.
  Performer performer;
};

struct VoiceObject : Object {
  using Handle = ossa_voice;
  static constexpr std::string_view noun = "voice";

  explicit VoiceObject(const Path& wav) : lips(track_lips(read_wav(wav))) {}

  const LipTrack lips;
};

static_assert(OSSA_INTENT_REACT == intent_count && sizeof(Placement) == sizeof(ossa_placement));

ossa_intent to_c(std::optional<Intent> intent) {
  return intent ? static_cast<ossa_intent>(static_cast<int>(*intent) + 1) : OSSA_INTENT_NONE;
}

Intent intent_of(int32_t number) {
  if (number < OSSA_INTENT_IDLE || number > OSSA_INTENT_REACT) {
    refuse(OSSA_ERROR_INDEX, "there is no intent {}", number);
  }
  return all_intents[number - 1];
}

std::optional<Vec3> optional_point(const float* xyz, std::string_view name) {
  return xyz == nullptr ? std::nullopt : std::optional(finite_point(xyz, name));
}

FaceState face_of(const ossa_cue& cue, const Face& face) {
  FaceState state{.blink = finite_number(cue.blink, "blink")};
  for (int i = 0; i < vowel_count; ++i) state.mouth[i] = finite_number(cue.mouth[i], "mouth");
  for (std::size_t i = 0; i < state.expressions.size(); ++i) {
    const auto [expression, weight] = cue.expressions[i];
    if (finite_number(weight, "an expression's weight") == 0) continue;
    require_index(expression, face.expressions.size(), "expression");
    state.expressions[i] = {expression, weight};
  }
  return state;
}

Cue cue_of(const ossa_cue& it, const Face& face) {
  const std::size_t steps = it.trajectory_count;
  Cue cue{.position = finite_point(it.position, "position"),
          .trajectory = array_of<const Placement>(it.trajectory, steps, steps, "trajectory"),
          .take = it.take,
          .speaking = it.speaking != 0,
          .listening = it.listening != 0,
          .look_at = optional_point(it.look_at, "look_at"),
          .point_at = optional_point(it.point_at, "point_at"),
          .hands = {optional_point(it.hands[0], "a hand"), optional_point(it.hands[1], "a hand")},
          .face = face_of(it, face)};
  if (it.heading_rad != nullptr) cue.heading_rad = finite_number(*it.heading_rad, "heading_rad");
  if (it.beat != OSSA_INTENT_NONE) cue.beat = intent_of(it.beat);
  for (const ossa_placement& step : std::span(it.trajectory, steps)) {
    finite_point(step.position, "trajectory");
    finite_number(step.heading_rad, "trajectory");
  }
  return cue;
}

template <class Use>
ossa_status with_performer(const ossa_performer* performer, const Use& use) {
  return guarded([&] {
    const auto object = object_of<PerformerObject>(performer);
    const std::scoped_lock guard(object->lock);
    if (object->is_busy) refuse(OSSA_ERROR_HANDLE, "a ground callback called its own performer");
    object->is_busy = true;
    const std::unique_ptr<bool, void (*)(bool*)> done(&object->is_busy,
                                                      [](bool* busy) { *busy = false; });
    use(object->performer);
  });
}

}  // namespace

ossa_status ossa_find_intent(const char* name, ossa_intent* out) {
  return guarded([&] {
    ossa_intent& intent = output(out);
    intent = to_c(intent_of_beat(required(name, "name")));
    if (intent != OSSA_INTENT_NONE) return;
    refuse(OSSA_ERROR_NAME, "\"{}\" is no intent, such as talk, gesture, point, nod or react",
           name);
  });
}

ossa_status ossa_repertoire_create(const ossa_scene* character, const char* const* flags,
                                   ossa_repertoire** out_repertoire, char** out_report) {
  return guarded([&] {
    Job job("repertoire", out_report);
    ossa_repertoire*& result = output(out_repertoire, "out_repertoire");
    const auto source = object_of<SceneObject>(character);
    Path profile;
    staging::Casting casting;
    job.option("--profile", "FILE", "Clip map, speeds, IK chains and mouth", cli::into(profile));
    job.option("--library", "FILE", "A library of your own clips", cli::into(casting.library));
    RepertoireObject made;
    const ossa_status status = job.finish(flags, [&](cli::Outcome& outcome) {
      staging::Assets assets;
      if (!profile.empty()) read_profile(profile, assets, casting);
      assets.verify();
      casting.character = label_of(source->scene);
      made.repertoire = cast_scene(source->scene, casting, {}, assets, outcome.warnings);
    });
    result = new_handle<RepertoireObject>(std::move(made));
    return status;
  });
}

ossa_status ossa_repertoire_copy_scene(const ossa_repertoire* repertoire, ossa_scene** out_scene) {
  return guarded([&] {
    ossa_scene*& scene = output(out_scene, "out_scene");
    scene = new_handle<SceneObject>(object_of<RepertoireObject>(repertoire)->repertoire->scene);
  });
}

ossa_status ossa_repertoire_get_clip(const ossa_repertoire* repertoire, int32_t intent,
                                     ossa_chosen_clip* out) {
  return guarded([&] {
    ossa_chosen_clip& clip = output(out);
    const auto object = object_of<RepertoireObject>(repertoire);
    const ChosenClip& it = object->repertoire->clip_for(intent_of(intent));
    clip = {it.name.c_str(), literal(clip_source_name(it.source)), it.coverage, it.duration_s,
            it.speed_m_s};
  });
}

ossa_status ossa_repertoire_find_expression(const ossa_repertoire* repertoire, const char* name,
                                            int32_t* out) {
  return guarded([&] {
    int32_t& index = output(out);
    const auto object = object_of<RepertoireObject>(repertoire);
    index = find_expression(object->repertoire->face, required(name, "name"));
    if (index == none) refuse(OSSA_ERROR_NAME, "the character has no expression \"{}\"", name);
  });
}

ossa_status ossa_repertoire_free(ossa_repertoire* repertoire) {
  return free_handle<RepertoireObject>(repertoire);
}

ossa_status ossa_performer_create(const ossa_repertoire* repertoire, ossa_ground_height ground,
                                  void* user, uint32_t seed, ossa_performer** out_performer) {
  return guarded([&] {
    ossa_performer*& performer = output(out_performer, "out_performer");
    const auto object = object_of<RepertoireObject>(repertoire);
    GroundHeight height;
    if (ground != nullptr) {
      height = [=](float x, float z) { return finite_number(ground(user, x, z), "the ground"); };
    }
    performer = new_handle<PerformerObject>(Performer(object->repertoire, height, seed));
  });
}

ossa_status ossa_performer_update(ossa_performer* performer, const ossa_cue* cue, float elapsed_s) {
  return with_performer(performer, [&](Performer& it) {
    if (finite_number(elapsed_s, "elapsed_s") < 0) {
      refuse(OSSA_ERROR_ARGUMENT, "elapsed_s is {}; time only goes on", elapsed_s);
    }
    it.update(cue_of(*required(cue, "cue"), it.repertoire().face), elapsed_s);
  });
}

ossa_status ossa_performer_get_pose(const ossa_performer* performer, ossa_transform* out_local,
                                    ossa_matrix* out_world, size_t node_count, float* out_weights,
                                    size_t morph_count) {
  return with_performer(performer, [&](const Performer& it) {
    const std::span local = it.local();
    const std::span weights = it.morph_weights();
    if (out_local != nullptr) {
      std::ranges::copy(
          local, array_of<Transform>(out_local, node_count, local.size(), "out_local").begin());
    }
    if (out_weights != nullptr) {
      std::ranges::copy(
          weights,
          array_of<float>(out_weights, morph_count, weights.size(), "out_weights").begin());
    }
    if (out_world == nullptr) return;
    // From the local pose, as a model-space Transform cannot hold the shear of a scaled parent.
    const auto world = array_of<Mat4>(out_world, node_count, local.size(), "out_world");
    const Mat4 placement = to_matrix(it.placement());
    for (std::size_t n = 0; n < local.size(); ++n) {
      const NodeIndex parent = it.repertoire().scene.nodes[n].parent;
      world[n] = (parent == none ? placement : world[parent]) * to_matrix(local[n]);
    }
  });
}

ossa_status ossa_performer_get_decision(const ossa_performer* performer, ossa_decision* out) {
  return with_performer(performer, [&](const Performer& body) {
    const Decision& it = body.decision();
    output(out) = {.intent = to_c(it.intent),
                   .playing = to_c(it.playing),
                   .overlay = to_c(it.overlay),
                   .speed_m_s = it.speed_m_s,
                   .walk_weight = it.walk_weight,
                   .run_weight = it.run_weight,
                   .planted = {it.planted[0], it.planted[1]},
                   .placement = std::bit_cast<ossa_transform>(body.placement())};
  });
}

ossa_status ossa_performer_free(ossa_performer* performer) {
  return free_handle<PerformerObject>(performer);
}

ossa_status ossa_voice_load(const char* wav_path, ossa_voice** out_voice) {
  return guarded([&] {
    ossa_voice*& voice = output(out_voice, "out_voice");
    voice = new_handle<VoiceObject>(to_path(required(wav_path, "wav_path")));
  });
}

ossa_status ossa_voice_get_mouth(const ossa_voice* voice, float time_s, float* out_mouth) {
  return guarded([&] {
    const auto object = object_of<VoiceObject>(voice);
    std::ranges::copy(mouth_at(object->lips, finite_number(time_s, "time_s")),
                      required(out_mouth, "out_mouth"));
  });
}

ossa_status ossa_voice_free(ossa_voice* voice) { return free_handle<VoiceObject>(voice); }

ossa_status ossa_get_blink(uint64_t seed, double time_s, float* out) {
  return guarded([&] {
    float& closed = output(out);
    finite_number(static_cast<float>(time_s), "time_s");
    closed = blink_at(seed, time_s);
  });
}

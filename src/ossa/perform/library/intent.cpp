#include "ossa/perform/library/intent.h"

#include <algorithm>
#include <string>
#include <vector>

#include "ossa/base/text.h"

namespace ossa::perform {
namespace {

// Lists of words, each with a space on both sides.

constexpr std::array<std::string_view, intent_count> synonyms{
    " idle stand wait rest breathe listen still pause ",
    " talk speak spoke say said tell told chat converse conversation dialogue dialog explain ask "
    "argue reply answer speech narrate whisper shout yell ",
    " walk stroll amble wander march stride saunter ",
    " run ran jog sprint dash flee fled ",
    " gesture wave greet hello hi goodbye bye farewell beckon present welcome salute shrug offer "
    "emote interact cheer ",
    " point indicate accuse show ",
    " nod agree yes approve acknowledge accept confirm affirm bow ",
    " react reaction recoil flinch startle surprise shock gasp hit hurt wince cringe scare "
    "stagger ",
};

/// Say nothing of how the motion is done.
constexpr std::string_view fillers =
    " loop cycle anim animation action clip take forward forwards fwd fw normal default neutral "
    "basic base in place inplace root motion rm mixamo com armature head a b c ";

/// Put the body in another posture, heading or role, or make the clip a part of a motion.
constexpr std::string_view variants =
    " crouch crawl sit sat seated kneel lie lying lay prone sleep swim fly float hang climb ladder "
    "jump fall land roll slide drive ride push pull carry hold drag back backward backwards bwd "
    "strafe sideways turn start stop enter exit end to up down death die dead pistol rifle gun "
    "shoot aim reload sword melee shield spell torch lantern attack punch kick fight combat "
    "block dance sneak zombie injured limp drunk phone rail ledge wall stairs pose tpose levitate ";

bool is_listed(std::string_view list, std::string_view word) {
  return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

/// Also for "waves", "agreed", "nodding" and "replies".
bool has_form_in(std::string_view list, std::string_view word) {
  if (is_listed(list, word)) return true;
  for (const std::string_view ending : {"s", "es", "ed", "ing", "ies", "ied"}) {
    // A stem has three letters at least, or "his" would be a greeting.
    if (!word.ends_with(ending) || word.size() < ending.size() + 3) continue;
    const std::string stem(word.substr(0, word.size() - ending.size()));
    const bool is_doubled = stem.back() == stem[stem.size() - 2];
    if (is_listed(list, stem) || (ending != "s" && is_listed(list, stem + "e")) ||
        (ending.starts_with("ie") && is_listed(list, stem + "y")) ||
        (is_doubled && is_listed(list, stem.substr(0, stem.size() - 1)))) {
      return true;
    }
  }
  return false;
}

/// Runs of ASCII letters, parted also where a capital follows a small letter.
std::vector<std::string> words_of(std::string_view name) {
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::vector<std::string> words;
  char last = ' ';
  for (const char c : name) {
    if (is_small(c) || is_capital(c)) {
      if (!is_small(last) ? !is_capital(last) : is_capital(c)) words.emplace_back();
      words.back() += c;
    }
    last = c;
  }
  for (std::string& word : words) word = lower_case(word);
  return words;
}

std::optional<Intent> intent_of_word(std::string_view word) {
  for (const Intent intent : all_intents) {
    if (has_form_in(synonyms[static_cast<int>(intent)], word)) return intent;
  }
  return std::nullopt;
}

}  // namespace

std::optional<NameMatch> match_name(std::string_view name) {
  constexpr int synonym_rank = 1, extra_word_rank = 2;
  // Exporters put the rig's name before a bar.
  const std::vector<std::string> words = words_of(name.substr(name.rfind('|') + 1));
  std::optional<Intent> found;
  bool is_synonym = false, is_variant = false, has_side = false;
  int extra_words = 0;
  for (const std::string& word : words) {
    const std::optional<Intent> intent = intent_of_word(word);
    // Anything says more than "idle" does, as in "Idle_Talking".
    if (intent && (!found || (found == Intent::idle && intent != found))) {
      found = intent;
      is_synonym = !word.starts_with(intent_name(*intent).substr(0, 3));
    } else if (!is_listed(fillers, word)) {
      ++extra_words;
      is_variant |= has_form_in(variants, word);
      has_side |= is_listed(" left right l r ", word);
    }
  }
  if (!found) return std::nullopt;
  return NameMatch{*found, (is_synonym ? synonym_rank : 0) + extra_word_rank * extra_words,
                   is_variant || (has_side && is_gait(*found))};
}

}  // namespace ossa::perform

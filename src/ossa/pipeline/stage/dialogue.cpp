#include "ossa/pipeline/stage/dialogue.h"

#include "ossa/base/replace.h"
#include "ossa/base/text.h"
#include "ossa/render/caption.h"

namespace ossa::staging {
namespace {

std::vector<std::string> words_of(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  std::vector<std::string> words;
  for (std::size_t at = 0; (at = text.find_first_not_of(blanks, at)) != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(blanks, at) - at);
    words.push_back(printable(word));
    at += word.size();
  }
  return words;
}

std::string clock_text(float time_s) {
  const long ms = std::lround(time_s * 1000.0);
  return fmt::format("{:02}:{:02}:{:02}.{:03}", ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60,
                     ms % 1000);
}

std::string escaped(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    plain += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  }
  return plain;
}

/// The font has only ASCII's punctuation.
std::string with_plain_marks(std::string text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 10> marks{{{"\u2018", "'"},
                                                                                 {"\u2019", "'"},
                                                                                 {"\u201c", "\""},
                                                                                 {"\u201d", "\""},
                                                                                 {"\u00ab", "\""},
                                                                                 {"\u00bb", "\""},
                                                                                 {"\u2013", "-"},
                                                                                 {"\u2014", "-"},
                                                                                 {"\u2026", "..."},
                                                                                 {"\u00a0", " "}}};
  for (const auto& [mark, plain] : marks) replace_all(text, mark, plain);
  return text;
}

void darken(Bitmap& picture, int left, int top, int width, int height) {
  for (int y = std::max(top, 0); y < std::min(top + height, picture.size.height); ++y) {
    for (int x = std::max(left, 0); x < std::min(left + width, picture.size.width); ++x) {
      for (int channel = 0; channel < 3; ++channel) picture.at(x, y)[channel] /= 3;
    }
  }
}

}  // namespace

std::string mix_dialogue(std::span<const Speech> speeches, float duration_s) {
  constexpr int rate_hz = 48'000;
  Sound mix{rate_hz, 1, std::vector<float>(std::ceil(static_cast<double>(duration_s) * rate_hz))};
  for (const Speech& speech : speeches) {
    if (speech.sound.samples.empty()) continue;
    std::size_t at = std::lround(static_cast<double>(speech.start_s) * rate_hz);
    for (const float sample : to_mono(speech.sound, rate_hz).samples) {
      if (at < mix.samples.size()) mix.samples[at++] += sample;
    }
  }
  float peak = 1;
  for (const float sample : mix.samples) peak = std::max(peak, std::abs(sample));
  for (float& sample : mix.samples) sample /= peak;
  return encode_wav(mix);
}

std::string subtitle_track(std::span<const Speech> speeches, float duration_s) {
  std::string cues;
  for (const Speech& speech : speeches) {
    const std::string text = join(words_of(speech.text), " ");
    if (text.empty() || speech.start_s >= duration_s) continue;
    cues += fmt::format("\n{} --> {}\n{}\n", clock_text(speech.start_s),
                        clock_text(std::min(speech.end_s, duration_s)), escaped(text));
  }
  return cues.empty() ? "" : "WEBVTT\n" + cues;
}

void draw_subtitles(std::span<const Speech> speeches, float time_s, Bitmap& picture) {
  const TextStyle style{std::max(picture.size.height / 34, 7), {255, 255, 255, 255}};
  const int room = picture.size.width * 9 / 10;
  std::vector<std::string> rows;
  for (const Speech& speech : speeches) {
    if (time_s < speech.start_s || time_s >= speech.end_s) continue;
    const std::size_t first = rows.size();
    for (const std::string& word : words_of(with_plain_marks(speech.text))) {
      if (rows.size() > first && text_width(rows.back() + ' ' + word, style) <= room) {
        rows.back() += ' ' + word;
      } else {
        rows.push_back(word);
      }
    }
  }
  const int pitch = 2 * style.height;
  int top = picture.size.height - style.height - pitch * static_cast<int>(rows.size());
  for (const std::string& row : rows) {
    const int width = std::min(text_width(row, style), room);
    const int left = (picture.size.width - width) / 2;
    darken(picture, left - style.height / 2, top, width + style.height, pitch);
    if (top >= 0) draw_text(picture, row, left, top + pitch * 7 / 10, room, style);
    top += pitch;
  }
}

}  // namespace ossa::staging

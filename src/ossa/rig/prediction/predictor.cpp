#include "ossa/rig/prediction/predictor.h"

#include "ossa/base/error.h"
#include "ossa/base/process.h"
#include "ossa/base/temporary.h"
#include "ossa/base/text.h"

namespace ossa {
namespace {

void pass_path(std::vector<std::string>& words, std::string_view placeholder, const Path& path) {
  const std::string text = to_string(path);
  bool asked = false;
  for (std::string& word : words) {
    for (auto at = word.find(placeholder); at != word.npos;
         at = word.find(placeholder, at + text.size())) {
      word.replace(at, placeholder.size(), text);
      asked = true;
    }
  }
  if (!asked) words.push_back(text);
}

}  // namespace

std::string last_words(std::string_view errors) {
  constexpr std::size_t longest = 300;
  errors = trim(errors);
  errors = errors.substr(errors.find_last_of("\r\n") + 1, longest);
  return errors.empty() ? "" : fmt::format(", saying \"{}\"", printable(valid_utf8(errors)));
}

std::vector<std::string> split_command(std::string_view command) {
  std::vector<std::string> words;
  bool within_word = false;
  char quote = 0;
  for (const char c : command) {
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
      within_word = false;
      continue;
    }
    if (!std::exchange(within_word, true)) words.emplace_back();
    if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else {
      words.back().push_back(c);
    }
  }
  if (quote != 0) fail("the quote {} is never closed", quote);
  if (words.empty()) fail("the command is empty; name a program, as in \"python model.py\"");
  return words;
}

std::string run_predictor(std::string_view command, std::string request, float time_limit_s) {
  std::vector<std::string> words = split_command(command);
  const TemporaryFolder folder;
  const Path input = folder / "input.npz";
  const Path output = folder / "output.npz";
  write_file(input, std::move(request));
  pass_path(words, "{input}", input);
  pass_path(words, "{output}", output);

  const ProcessResult result =
      run_process(to_path(words[0]), std::span(words).subspan(1),
                  {.time_limit = std::chrono::milliseconds(std::llround(1000.0 * time_limit_s)),
                   .on_output = [](std::string_view) {}});
  if (result.end == ProcessResult::End::timed_out) {
    fail("it ran out of time after {} s, and was stopped; raise --predictor-timeout", time_limit_s);
  }
  if (!result.succeeded()) {
    fail("it {}{}; run it by hand to see why", describe_end(result), last_words(result.errors));
  }
  if (!std::filesystem::exists(output)) {
    fail(
        "it wrote nothing{}; it must save an .npz at the path that is its last argument, or that "
        "takes the place of {{output}}",
        last_words(result.errors));
  }
  return read_file(output);
}

}  // namespace ossa

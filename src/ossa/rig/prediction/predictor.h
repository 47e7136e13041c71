#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ossa {

/// A command line as a list. White space parts words, and single or double quotes keep it within
/// one. Nothing else is special, a backslash included: no shell is involved.
std::vector<std::string> split_command(std::string_view command);

/// `, saying "..."` with the last line of standard error, where a Python traceback has its cause.
std::string last_words(std::string_view errors);

/// Runs the user's model on `request`, the bytes of an `.npz`, and returns those of its answer. The
/// two files' paths replace "{input}" and "{output}" in the command; one that is not asked for that
/// way is added at its end, the input first. Any failure is an Error with the model's last words.
std::string run_predictor(std::string_view command, std::string request, float time_limit_s);

}  // namespace ossa

#include "ossa/corpus/shards/user_model.h"

#include <charconv>

#include "ossa/base/digest.h"
#include "ossa/base/process.h"
#include "ossa/base/sha256.h"
#include "ossa/base/temporary.h"
#include "ossa/base/text.h"
#include "ossa/corpus/rows.h"
#include "ossa/formats/gltf/json.h"
#include "ossa/rig/prediction/predictor.h"

namespace ossa::corpus {
namespace {

using gltf::Json;

constexpr const char* results_name = "results.parquet";

/// The paths that a command may ask for, by the names of their placeholders.
using Request = std::map<std::string, std::string>;

bool is_name_letter(unsigned char c) {
  return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
}

/// "blur" for "python3 tools/blur.py": the first word that is a script, or else the program.
std::string default_name(const std::vector<std::string>& words) {
  const auto script = std::ranges::find_if(words, [](const std::string& word) {
    return word.ends_with(".py") || word.ends_with(".sh") || word.ends_with(".js");
  });
  std::string name = to_string(to_path(script == words.end() ? words.front() : *script).stem());
  std::ranges::replace_if(name, std::not_fn(is_name_letter), '_');
  return name;
}

bool asks_for(const UserModel& model, std::string_view name) {
  return model.command.find(fmt::format("{{{}}}", name)) != std::string::npos;
}

/// In one pass, so that braces in a path stay as they are.
std::string fill_in(std::string_view word, const Request& request) {
  std::string filled;
  while (!word.empty()) {
    const std::size_t close = word.starts_with('{') ? word.find('}') : word.npos;
    const auto found =
        close == word.npos ? request.end() : request.find(std::string(word.substr(1, close - 1)));
    filled += found == request.end() ? word.substr(0, 1) : std::string_view(found->second);
    word.remove_prefix(found == request.end() ? 1 : close + 1);
  }
  return filled;
}

/// The last `count` lines that are not blank, or as many as there are.
std::vector<std::string_view> last_lines(std::string_view text, std::size_t count) {
  std::vector<std::string_view> lines;
  for (text = trim(text); !text.empty() && lines.size() < count;) {
    const std::size_t start = text.find_last_of("\r\n") + 1;
    lines.push_back(trim(text.substr(start)));
    text = trim(text.substr(0, start));
  }
  std::ranges::reverse(lines);
  return lines;
}

/// Returns its standard output.
std::string call_model(const UserModel& model, const Request& request, std::size_t images) {
  std::vector<std::string> words = split_command(model.command);
  const auto is_asked = [&](const auto& path) { return asks_for(model, path.first); };
  if (std::ranges::none_of(request, is_asked)) words.emplace_back("{input}");
  if (request.contains("output") && !asks_for(model, "output")) words.emplace_back("{output}");
  for (std::string& word : words) word = fill_in(word, request);
  const double limit_s = static_cast<double>(model.time_limit_s) * images;
  ProcessResult result =
      run_process(to_path(words.front()), std::span(words).subspan(1),
                  {.time_limit = std::chrono::milliseconds(std::llround(1000 * limit_s))});
  if (result.end == ProcessResult::End::timed_out) {
    fail("it ran out of time after {:g} s, and was stopped; raise --command-timeout", limit_s);
  }
  if (!result.succeeded()) {
    fail("it {}{}; run it by hand to see why", describe_end(result), last_words(result.errors));
  }
  return std::move(result.output);
}

/// Runs the model on some images at once, and sets their scores if it gives any.
void run_on(const UserModel& model, std::span<const Request> requests, std::span<ResultRow> rows,
            const TemporaryFolder& scratch) {
  Request request = requests.front();
  if (asks_for(model, "batch")) {
    Json::Array images;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      Json& image = images.emplace_back(gltf::object({{"image", rows[i].image}}));
      for (const auto& [key, path] : requests[i]) image.set(key, path);
    }
    write_file(scratch / "batch.json", gltf::object({{"version", 1}, {"images", images}}).dump());
    request = {{"batch", to_string(scratch / "batch.json")}};
  }
  const std::string output = call_model(model, request, rows.size());
  if (model.task != ModelTask::score) return;
  const std::vector<std::string_view> lines = last_lines(output, rows.size());
  if (lines.size() < rows.size()) {
    fail("it printed {} lines for {} images; print a number for each", lines.size(), rows.size());
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const char* end = std::to_address(lines[i].end());
    const auto [stop, error] =
        std::from_chars(std::to_address(lines[i].begin()), end, rows[i].score);
    if (error != std::errc() || stop != end || !std::isfinite(rows[i].score)) {
      fail(
          "it printed \"{:.60}\" where a score should be; end the output with a number for each "
          "image",
          valid_utf8(lines[i]));
    }
  }
}

/// The picture's bytes, once it is known that the labels still fit it.
std::string read_restyled(const Path& path, const ImageRow& image) {
  if (!exists(path))
    fail("it wrote nothing; it must save a picture at its last argument, or at {{output}}");
  std::string bytes = read_file(path);
  const PixelSize size = decode_image(bytes).size;
  if (size != PixelSize{image.width, image.height}) {
    fail("its picture is {} by {}, and the labels are for {} by {}; keep the size", size.width,
         size.height, image.width, image.height);
  }
  return bytes;
}

}  // namespace

UserModel identify_model(UserModel model) {
  return with_context(fmt::format("--{}", name_of(model.task)), [&] {
    const std::vector<std::string> words = split_command(model.command);
    if (model.name.empty()) model.name = default_name(words);
    if (!std::ranges::all_of(model.name, is_name_letter)) {
      fail("\"{}\" cannot name a folder; use letters, digits, '.', '-' and '_'", model.name);
    }
    std::error_code unseen;
    const Path file = to_path(model.checkpoint);
    if (is_regular_file(file, unseen) && file_size(file, unseen) <= max_file_bytes) {
      model.checkpoint_sha256 =
          sha256(with_context(model.checkpoint, [&] { return read_file(file); }));
    }
    return model;
  });
}

ModelPass::ModelPass(const Rendering& rendering, UserModel user_model, const ModelPass* before)
    : model(std::move(user_model)),
      bundle_name(fmt::format("{}-{}", name_of(model.task), model.name)),
      input_bundle(before != nullptr ? before->bundle_name : ""),
      stamp(digest_of(Json(Json::Array{before != nullptr ? before->stamp : rendering.stamp(),
                                       model.command, model.checkpoint, model.checkpoint_sha256})
                          .dump())) {}

std::uint64_t run_model_pass(const ModelPass& pass, const Rendering& rendering, int shard_index) {
  const UserModel& model = pass.model;
  const Shard shard = read_shard(rendering.shard_folder(shard_index));
  std::vector<ResultRow> inputs;
  if (!pass.input_bundle.empty()) {
    inputs = read_results(shard.bundle.folder / pass.input_bundle, shard).rows;
  }
  const TemporaryFolder scratch;
  const auto full_path = [&](const std::string& file) {
    return to_string(absolute(rendering.corpus / to_path(file)));
  };
  std::vector<ResultRow> rows;
  std::vector<Request> requests;
  for (const ImageRow& image : shard.images) {
    const std::string input =
        inputs.empty() ? image.file(Channel::color) : inputs[rows.size()].file;
    rows.push_back(
        {image.id, model.name, model.checkpoint, model.checkpoint_sha256, model.command, input});
    Request& request = requests.emplace_back(Request{{"input", full_path(input)}});
    for (std::size_t c = 0; c < channel_names.size(); ++c) {
      request[std::string(channel_names[c])] = full_path(image.files[c]);
    }
    if (model.task == ModelTask::restyle) {
      request["output"] = to_string(scratch / name_in_bundle(input));
    }
  }

  BundleDraft draft(shard.bundle.folder / pass.bundle_name, pass.stamp);
  const auto place_of = [&](std::size_t i) {
    return fmt::format("--{} on image {}", name_of(model.task), rows[i].image);
  };
  // One call at a time: a model brings its own threads, and may fill a GPU.
  const std::size_t at_once = asks_for(model, "batch") ? rows.size() : 1;
  for (std::size_t first = 0; first < rows.size(); first += at_once) {
    with_context(place_of(first), [&] {
      run_on(model, std::span(requests).subspan(first, at_once),
             std::span(rows).subspan(first, at_once), scratch);
    });
  }
  for (std::size_t i = 0; model.task == ModelTask::restyle && i < rows.size(); ++i) {
    const std::string bytes = with_context(place_of(i), [&] {
      return read_restyled(to_path(requests[i]["output"]), shard.images[i]);
    });
    const std::string name =
        fmt::format("{}.color{}", image_key(rows[i].image), extension_for(*image_format_of(bytes)));
    draft.add(name, bytes);
    rows[i].file =
        fmt::format("{}/{}/{}", rendering.shard_name(shard_index), pass.bundle_name, name);
  }
  add_bundled_table(draft, results_name, to_table(rows));
  return draft.publish();
}

std::vector<Path> result_folders(const Path& shard_folder) {
  std::vector<Path> folders;
  for (const auto& entry : std::filesystem::directory_iterator(shard_folder)) {
    const std::string name = to_string(entry.path().filename());
    if (name.starts_with("restyle-") || name.starts_with("score-")) folders.push_back(entry.path());
  }
  std::ranges::sort(folders);
  return folders;
}

ModelResults read_results(const Path& folder, const Shard& shard) {
  ModelResults results{open_bundle(folder)};
  Table table = read_bundled_table(results.bundle, results_name);
  with_context(to_string(folder / results_name), [&] {
    results.rows = from_table<ResultRow>(std::move(table));
    if (!std::ranges::equal(results.rows, shard.images, {}, &ResultRow::image, &ImageRow::id)) {
      fail("does not have one row for each image of its shard");
    }
  });
  return results;
}

}  // namespace ossa::corpus

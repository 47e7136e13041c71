#include "ossa/base/file.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "ossa/base/error.h"
#include "ossa/base/staged_file.h"
#include "ossa/base/text.h"

namespace ossa {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

File open(const Path& path, const char* mode) {
#ifdef _WIN32
  return File(_wfopen(path.c_str(), Path(mode).c_str()));
#else
  return File(std::fopen(path.c_str(), mode));
#endif
}

std::string last_error() { return lower_case(std::generic_category().message(errno)); }

}  // namespace

StagedFile::StagedFile(const Path& target, std::span<const Path> keep) {
  if (std::ranges::any_of(keep, [&](const Path& input) { return is_same_file(input, target); })) {
    fail("is one of the inputs and would be overwritten; choose another output name");
  }
  std::error_code ignored;  // Opening the file gives the better message.
  target_ = fs::is_symlink(target, ignored) ? fs::weakly_canonical(target, ignored) : target;
  if (fs::exists(target_, ignored) && !fs::is_regular_file(target_, ignored)) {
    fail("is a folder or a device; name a file to write");
  }
  fs::create_directories(target_.parent_path(), ignored);
  temporary_ = target_.parent_path() / fmt::format(".ossa-{:08x}.part", std::random_device()());
}

void remove_abandoned_files(const Path& folder) {
  const auto cutoff = fs::file_time_type::clock::now() - std::chrono::minutes(10);
  std::error_code error;
  for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
    const std::string name = to_string(it->path().filename());
    if (!name.starts_with(".ossa-") || !name.ends_with(".part")) continue;
    std::error_code gone;
    if (it->last_write_time(gone) < cutoff) fs::remove(it->path(), gone);
  }
}

StagedFile::~StagedFile() {
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void StagedFile::write(std::string_view bytes) const {
  File file = open(temporary_, "wbx");
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fclose(file.release()) != 0) {
    fail("cannot be written: {}", last_error());
  }
}

void StagedFile::publish() const {
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) fail("{}: cannot be written: {}", to_string(target_), lower_case(error.message()));
}

Path to_path(std::string_view utf8) { return {std::u8string(utf8.begin(), utf8.end())}; }

std::string to_string(const Path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string extension_of(const Path& path) { return lower_case(to_string(path.extension())); }

std::string read_file(const Path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) fail("no such file");
  if (fs::is_directory(status)) fail("is a folder, not a file");
  if (!error && !fs::is_regular_file(status)) fail("is not a regular file");
  const File file = open(path, "rb");
  if (!file) fail("cannot be read: {}", last_error());
  const std::uint64_t size = fs::file_size(path, error);
  if (size > max_file_bytes) fail("is larger than the limit of {} GiB", max_file_bytes >> 30);
  std::string bytes(size, '\0');
  if (std::fread(bytes.data(), 1, size, file.get()) != size) {
    fail("cannot be read: {}", std::ferror(file.get()) != 0 ? last_error() : "it is changing");
  }
  return bytes;
}

bool is_inside(const Path& path, const Path& folder) {
  const auto resolve = [](const Path& given) {
    std::error_code ignored;  // A path that cannot be resolved is empty, and inside nothing.
    return fs::weakly_canonical(fs::absolute(given.empty() ? "." : given, ignored), ignored);
  };
  const Path relative = resolve(path).lexically_relative(resolve(folder));
  return !relative.empty() && *relative.begin() != "..";
}

bool is_same_file(const Path& a, const Path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

std::vector<Path> files_below(const Path& folder) {
  std::vector<Path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code broken_link;
    if (to_string(entry->path().filename()).starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(broken_link)) {
      files.push_back(entry->path());
    }
  }
  if (error) fail("{}: cannot be listed: {}", to_string(folder), lower_case(error.message()));
  std::ranges::sort(files);
  return files;
}

void write_files(std::span<const OutputFile> files, std::span<const Path> keep) {
  std::vector<std::unique_ptr<StagedFile>> staged;
  for (const OutputFile& file : files) {
    with_context(to_string(file.path), [&] {
      staged.push_back(std::make_unique<StagedFile>(file.path, keep));
      staged.back()->write(file.bytes);
    });
  }
  // The first file is the main one. It goes last, so that it never refers to one that is not there.
  for (std::size_t i = staged.size(); i-- > 0;) staged[i]->publish();
}

void write_file(const Path& path, std::string bytes) {
  const OutputFile file{path, std::move(bytes)};
  write_files({&file, 1});
}

}  // namespace ossa

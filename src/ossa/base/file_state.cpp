#include "ossa/base/file_state.h"

#include <cerrno>
#include <system_error>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "ossa/base/error.h"
#include "ossa/base/text.h"

namespace ossa {
namespace {

[[noreturn]] void cannot_lock(const Path& path, int error) {
  fail("{}: cannot be locked: {}", to_string(path),
       lower_case(std::system_category().message(error)));
}

}  // namespace

#ifdef _WIN32

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

std::optional<std::int64_t> change_time(const Path& path) {
  const HANDLE file = CreateFileW(path.c_str(), FILE_READ_ATTRIBUTES, share_all, nullptr,
                                  OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (file == INVALID_HANDLE_VALUE) return std::nullopt;
  FILE_BASIC_INFO info{};
  GetFileInformationByHandleEx(file, FileBasicInfo, &info, sizeof info);
  CloseHandle(file);
  return info.ChangeTime.QuadPart;
}

FileLock::FileLock(const Path& path) {
  const HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, share_all, nullptr, OPEN_ALWAYS,
                                  FILE_ATTRIBUTE_NORMAL, nullptr);
  OVERLAPPED from_start{};
  if (file == INVALID_HANDLE_VALUE ||
      !LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &from_start)) {
    const DWORD error = GetLastError();
    CloseHandle(file);
    cannot_lock(path, static_cast<int>(error));
  }
  handle_ = reinterpret_cast<std::intptr_t>(file);
}

FileLock::~FileLock() { CloseHandle(reinterpret_cast<HANDLE>(handle_)); }

#else

std::optional<std::int64_t> change_time(const Path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
#ifdef __APPLE__
  const timespec time = status.st_ctimespec;
#else
  const timespec time = status.st_ctim;
#endif
  return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

FileLock::FileLock(const Path& path)
    : handle_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (handle_ < 0) cannot_lock(path, errno);
  while (flock(static_cast<int>(handle_), LOCK_EX) != 0) {
    const int error = errno;
    if (error == EINTR) continue;
    close(static_cast<int>(handle_));
    cannot_lock(path, error);
  }
}

FileLock::~FileLock() { close(static_cast<int>(handle_)); }

#endif

}  // namespace ossa

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif
#ifdef __linux__
#include <sys/auxv.h>
#endif

#include "ossa/base/process.h"

namespace ossa {
namespace {

/// The file that holds this code: the program, or a shared library in someone else's program.
Path find_own_file() {
  static const char marker = 0;
#ifdef _WIN32
  HMODULE module = nullptr;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      reinterpret_cast<LPCWSTR>(&marker), &module);
  std::wstring file(32768, L'\0');
  file.resize(GetModuleFileNameW(module, file.data(), static_cast<DWORD>(file.size())));
#else
  Dl_info own{};
  std::string file = dladdr(&marker, &own) != 0 ? own.dli_fname : "";
#endif
#ifdef __linux__
  // For a program, dladdr only repeats argv[0].
  Dl_info program{};
  dladdr(reinterpret_cast<void*>(getauxval(AT_PHDR)), &program);  // NOLINT(*-no-int-to-ptr)
  if (own.dli_fbase == program.dli_fbase) file = "/proc/self/exe";
#endif
  std::error_code ignored;  // The caller finds nothing at the path, and says so.
  return std::filesystem::canonical(file, ignored);
}

/// Found on loading, while a relative path to the library still holds.
const Path own_folder = find_own_file().parent_path();

}  // namespace

Path program_beside_this(std::string_view name) {
  // A library in lib/ has its programs in bin/.
  const bool in_lib = own_folder.filename() == "lib";
  Path program = (in_lib ? own_folder.parent_path() / "bin" : own_folder) / to_path(name);
#ifdef _WIN32
  program += L".exe";
#endif
  return program;
}

}  // namespace ossa

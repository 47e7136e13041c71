#include "ossa/base/shared_library.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "ossa/base/error.h"

namespace ossa {

SharedLibrary::SharedLibrary(const Path& name) {
#ifdef _WIN32
  handle_ = LoadLibraryW(name.c_str());
  if (handle_ == nullptr)
    fail("{}: {}", to_string(name), std::system_category().message(GetLastError()));
#else
  handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle_ == nullptr) fail("{}", dlerror());
#endif
}

void* SharedLibrary::address_of(const char* name) const {
#ifdef _WIN32
  void* address = reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
#else
  void* address = dlsym(handle_, name);
#endif
  if (address == nullptr) fail("the library has no function {}", name);
  return address;
}

}  // namespace ossa

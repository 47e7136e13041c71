#include "ossa/base/home.h"

#include <array>
#include <cstdlib>

#ifndef _WIN32
#include <pwd.h>
#include <unistd.h>
#endif

namespace ossa {

Path home_folder() {
#ifdef _WIN32
  const wchar_t* home = _wgetenv(L"USERPROFILE");
  return home == nullptr ? Path() : Path(home);
#else
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') return home;
  passwd account{};
  passwd* found = nullptr;
  std::array<char, 16384> texts{};
  getpwuid_r(getuid(), &account, texts.data(), texts.size(), &found);
  return found == nullptr ? Path() : Path(found->pw_dir);
#endif
}

}  // namespace ossa

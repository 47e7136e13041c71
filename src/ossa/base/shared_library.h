#pragma once

#include "ossa/base/file.h"

namespace ossa {

/// A library that is loaded only when needed. It is never unloaded, as its threads may still run.
class SharedLibrary {
 public:
  /// A bare name is looked for where the program's own libraries are. Throws the system's reason.
  explicit SharedLibrary(const Path& name);

  /// The C function of that name, which must have this type. Throws if there is none.
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  void* handle_ = nullptr;
};

}  // namespace ossa

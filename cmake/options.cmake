# Compiler and linker settings that every target shares.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(MSVC)
  add_compile_options(/W3 /utf-8 /permissive- /wd4244 /wd4267 /wd4305)
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
else()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-sign-compare
                      -fno-math-errno)
endif()
if(LINUX)
  add_link_options(LINKER:--as-needed)
  find_program(OSSA_MOLD mold)
  if(OSSA_MOLD AND OSSA_TESTS) # links the tests several times faster
    set(CMAKE_LINKER_TYPE MOLD)
  endif()
endif()
if(OSSA_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -D_GLIBCXX_ASSERTIONS")
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF) # GCC's flow warnings misfire on instrumented code
  add_compile_options(-fsanitize=${OSSA_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${OSSA_SANITIZE})
endif()
if(OSSA_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link
                      -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/fuzz/unguided.txt)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

find_package(fmt REQUIRED)
find_package(glm REQUIRED)

# GCC never writes the same precompiled header twice, which would stop clones from sharing a
# compiler cache. ccache hashes the .sum file beside the header in its place.
function(ossa_precompile target)
  target_precompile_headers(${target} PRIVATE ${ARGN})
  file(CONFIGURE OUTPUT CMakeFiles/${target}.dir/cmake_pch.hxx.gch.sum
       CONTENT "${ARGN} ${fmt_VERSION} ${glm_VERSION} ${GTest_VERSION}")
endfunction()

# Headers that nearly every file includes, compiled once.
set(OSSA_COMMON_HEADERS
    <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional>
    <span> <string> <vector> <fmt/format.h> <glm/glm.hpp> <glm/gtc/quaternion.hpp>)
add_library(ossa_common INTERFACE)
target_include_directories(ossa_common INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(ossa_common INTERFACE GLM_FORCE_CTOR_INIT)
target_link_libraries(ossa_common INTERFACE fmt::fmt glm::glm-header-only)

# The layers also go into shared libraries, which export none of their symbols.
function(ossa_make_shareable target)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  if(NOT WIN32)
    target_compile_options(${target} PRIVATE -fPIC) # CMake would give programs -fPIE instead
  endif()
endfunction()

function(ossa_share_precompiled target)
  ossa_make_shareable(${target})
  target_precompile_headers(${target} REUSE_FROM ossa_precompiled)
endfunction()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
add_library(ossa_precompiled OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(ossa_precompiled PRIVATE ossa_common)
ossa_make_shareable(ossa_precompiled)
ossa_precompile(ossa_precompiled ${OSSA_COMMON_HEADERS})

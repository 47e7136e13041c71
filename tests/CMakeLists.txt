find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the library, and compile twice as fast without optimisation.
if(NOT MSVC)
  add_compile_options(-O0)
endif()

get_property(layers GLOBAL PROPERTY OSSA_LAYERS)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(ossa_tests ${sources})
target_include_directories(ossa_tests PRIVATE .)
target_link_libraries(ossa_tests PRIVATE ${layers} GTest::gmock GTest::gtest_main)
ossa_precompile(ossa_tests ${OSSA_COMMON_HEADERS} <gmock/gmock.h> <gtest/gtest.h>)
gtest_discover_tests(ossa_tests DISCOVERY_MODE PRE_TEST)

add_executable(ossa_probe oracles/probe.cpp support/posed.cpp support/random_scene.cpp)
target_include_directories(ossa_probe PRIVATE .)
target_link_libraries(ossa_probe PRIVATE ossa_formats)

add_executable(ossa_spot oracles/spot.cpp)
target_link_libraries(ossa_spot PRIVATE ossa_mocap)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ossa ${sources})
target_include_directories(ossa PRIVATE ..)
target_link_libraries(ossa PRIVATE ossa_pipeline CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(ossa REUSE_FROM ossa_precompiled)

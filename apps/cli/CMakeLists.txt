find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ossa ${sources})
target_include_directories(ossa PRIVATE ..)
target_link_libraries(ossa PRIVATE ossa_pipeline CLI11::CLI11 nlohmann_json::nlohmann_json)
ossa_share_precompiled(ossa)

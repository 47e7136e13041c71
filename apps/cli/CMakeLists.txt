find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The commands are a library, which the program and the C API share.
ossa_sources(sources)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(ossa_cli STATIC ${sources})
if(OSSA_DEMO)
  set_property(SOURCE commands.cpp PROPERTY COMPILE_DEFINITIONS OSSA_DEMO)
endif()
target_include_directories(ossa_cli PUBLIC ..)
target_link_libraries(ossa_cli PUBLIC $<IF:$<BOOL:${OSSA_DEMO}>,ossa_pipeline,ossa_server>
                                      CLI11::CLI11 nlohmann_json::nlohmann_json)
ossa_share_precompiled(ossa_cli)

add_executable(ossa main.cpp)
target_link_libraries(ossa PRIVATE ossa_cli)
ossa_share_precompiled(ossa)

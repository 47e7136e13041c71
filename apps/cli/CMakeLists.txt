find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)

# Each function `Command NAME_command()` in this folder is a command of the program. One whose
# name is two words, such as "corpus plan", goes under the group that the first word names.
foreach(source IN LISTS sources)
  file(STRINGS ${source} heads REGEX "^Command [a-z_]+_command\\(\\) {$")
  foreach(head IN LISTS heads)
    string(REGEX MATCH "[a-z_]+_command" maker "${head}")
    string(APPEND declarations "Command ${maker}();\n")
    string(APPEND calls "${maker}(), ")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT commands.cpp CONTENT [[
#include "cli/command.h"
namespace ossa::cli {
${declarations}std::vector<Command> all_commands() { return {${calls}}; }
}
]])

# The commands are a library, which the program and the C API share.
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(ossa_cli STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/commands.cpp)
target_include_directories(ossa_cli PUBLIC ..)
target_link_libraries(ossa_cli PUBLIC ossa_server CLI11::CLI11 nlohmann_json::nlohmann_json)
ossa_share_precompiled(ossa_cli)

add_executable(ossa main.cpp)
target_link_libraries(ossa PRIVATE ossa_cli)
ossa_share_precompiled(ossa)

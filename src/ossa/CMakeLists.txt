# Each folder is a layer; docs/architecture.md gives their order.
file(GLOB layers CONFIGURE_DEPENDS */CMakeLists.txt)
if(OSSA_DEMO)
  list(FILTER layers EXCLUDE REGEX "/(corpus|mocap|perform|server)/CMakeLists.txt$")
endif()
foreach(layer IN LISTS layers)
  cmake_path(GET layer PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

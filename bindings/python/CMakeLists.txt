# Part of the development build, and a project of its own for a wheel, which is for another Python.
cmake_minimum_required(VERSION 3.28)
project(ossa_python LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  find_package(ossa REQUIRED)
endif()
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND python -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 2 CONFIG REQUIRED)

# The module sees nothing but ossa.h, so no change to the layers compiles or links it again.
set(package ${CMAKE_BINARY_DIR}/python/ossa)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(ossa_python NB_SUPPRESS_WARNINGS NB_DOMAIN ossa ${sources})
target_link_libraries(ossa_python PRIVATE ossa::ossa)
set_target_properties(ossa_python PROPERTIES OUTPUT_NAME _core LINK_DEPENDS_NO_SHARED ON
                      LIBRARY_OUTPUT_DIRECTORY ${package})
set_target_properties(nanobind-static PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
if(PROJECT_IS_TOP_LEVEL)
  if(APPLE)
    set_target_properties(ossa_python PROPERTIES
                          INSTALL_RPATH "@loader_path/native/lib;@loader_path/native/lib/ossa")
  endif()
  install(TARGETS ossa_python LIBRARY DESTINATION .)
  return()
endif()

# With build/python on its path, Python imports the package as it is being edited.
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ossa/*.py ossa/*.pyi ossa/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()

find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 2 CONFIG REQUIRED)

# The module sees nothing but ossa.h, so no change to the layers compiles or links it again.
set(package ${PROJECT_BINARY_DIR}/python/ossa)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(ossa_python NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(ossa_python PRIVATE ossa_c)
set_target_properties(ossa_python PROPERTIES OUTPUT_NAME _core LINK_DEPENDS_NO_SHARED ON
                      LIBRARY_OUTPUT_DIRECTORY ${package})
set_target_properties(nanobind-static PROPERTIES COMPILE_WARNING_AS_ERROR OFF)

# With build/python on its path, Python imports the package as it is being edited.
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ossa/*.py ossa/*.pyi ossa/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()

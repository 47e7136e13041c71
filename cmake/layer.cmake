# ossa_sources(VARIABLE)
# Lists every source file under the current folder, less those that a demo build leaves out.
function(ossa_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.cpp)
  if(OSSA_DEMO)
    set(jobs "assets|build|capture|corpus|init|library|mocap|perform|project|shooting|stage|view")
    list(FILTER sources EXCLUDE REGEX "^(apps/cli|src/ossa/pipeline)/(${jobs})")
  endif()
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# ossa_layer(NAME [USES layer...] [LIBRARIES library...])
# Makes the library ossa_NAME from every source file under the current folder. Outside libraries
# are private: their headers stay out of ours.
function(ossa_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  ossa_sources(sources)
  list(TRANSFORM arg_USES PREPEND ossa_)
  add_library(ossa_${name} STATIC ${sources})
  target_link_libraries(ossa_${name} PUBLIC ossa_common ${arg_USES} PRIVATE ${arg_LIBRARIES})
  ossa_share_precompiled(ossa_${name})
  set_property(GLOBAL APPEND PROPERTY OSSA_LAYERS ossa_${name})
endfunction()

# ossa_layer(NAME [USES layer...] [LIBRARIES library...])
# Makes the library ossa_NAME from every source file under the current folder. Outside libraries
# are private: their headers stay out of ours.
function(ossa_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(TRANSFORM arg_USES PREPEND ossa_)
  add_library(ossa_${name} STATIC ${sources})
  target_link_libraries(ossa_${name} PUBLIC ossa_common ${arg_USES} PRIVATE ${arg_LIBRARIES})
  ossa_share_precompiled(ossa_${name})
  set_property(GLOBAL APPEND PROPERTY OSSA_LAYERS ossa_${name})
endfunction()

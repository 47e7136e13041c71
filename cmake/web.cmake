# The workbench's page travels inside the program, as one zip archive of web/ and three.js.

# Sets `out` to the folder of three.js, which npm fetches if the checkout has no node_modules. It is
# empty where there is no npm.
function(ossa_find_three out)
  set(manifest ${PROJECT_SOURCE_DIR}/tools/packages/package.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manifest})
  file(READ ${manifest} packages)
  string(JSON wanted GET "${packages}" dependencies three)
  set(fetched ${PROJECT_BINARY_DIR}/three/node_modules/three)
  foreach(folder IN ITEMS ${PROJECT_SOURCE_DIR}/node_modules/three ${fetched})
    if(EXISTS ${folder}/package.json)
      file(READ ${folder}/package.json package)
      string(JSON version GET "${package}" version)
      if(version STREQUAL wanted)
        set(${out} ${folder} PARENT_SCOPE)
        return()
      endif()
    endif()
  endforeach()
  find_program(npm NAMES npm.cmd npm NO_CACHE)
  if(npm)
    execute_process(COMMAND ${npm} install --prefix ${PROJECT_BINARY_DIR}/three --loglevel=error
                            --no-save --no-package-lock --no-audit --no-fund three@${wanted}
                    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    set(${out} ${fetched} PARENT_SCOPE)
  else()
    message(STATUS "npm is missing, so `ossa view` will have no page")
    set(${out} "" PARENT_SCOPE)
  endif()
endfunction()

function(ossa_embed_web target)
  ossa_find_three(three)
  set(script ${PROJECT_SOURCE_DIR}/cmake/pack_web.cmake)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/page_archive.cpp)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/*)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DTHREE=${three} -DOUTPUT=${source}
            -P ${script}
    DEPENDS ${script} ${files} ${PROJECT_SOURCE_DIR}/examples/engines/three/ossa.js
            ${PROJECT_SOURCE_DIR}/tools/packages/package.json
    COMMENT "Packing the workbench's page"
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

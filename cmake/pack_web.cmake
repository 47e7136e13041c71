# cmake -DROOT=checkout -DTHREE=folder -DOUTPUT=file.cpp -P pack_web.cmake
# Writes the definition of `page_archive`. Without THREE the archive is empty.
set(numbers "")
if(THREE)
  set(folder ${OUTPUT}.files)
  file(REMOVE_RECURSE ${folder})
  file(GLOB own ${ROOT}/web/*.html ${ROOT}/web/*.css ${ROOT}/web/*.js ${ROOT}/web/*.svg)
  file(COPY ${own} DESTINATION ${folder})
  file(COPY ${ROOT}/examples/engines/three/ossa.js DESTINATION ${folder}/engine)
  file(COPY ${THREE}/LICENSE ${THREE}/build/three.core.js ${THREE}/build/three.module.js
       DESTINATION ${folder}/three)
  foreach(addon controls/OrbitControls loaders/GLTFLoader utils/BufferGeometryUtils
                utils/SkeletonUtils)
    cmake_path(GET addon PARENT_PATH group)
    file(COPY ${THREE}/examples/jsm/${addon}.js DESTINATION ${folder}/three/addons/${group})
  endforeach()

  file(GLOB_RECURSE names RELATIVE ${folder} ${folder}/*)
  execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${OUTPUT}.zip --format=zip
                          --mtime=2000-01-01 ${names}
                  WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${OUTPUT}.zip digits HEX)
  string(REGEX REPLACE ".." "0x\\0," numbers "${digits}")
endif()
file(WRITE ${OUTPUT} "#include \"ossa/server/page.h\"
static const unsigned char bytes[] = {${numbers}0};
std::string_view ossa::server::page_archive() {
  return {reinterpret_cast<const char*>(bytes), sizeof bytes - 1};
}
")

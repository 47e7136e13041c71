find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
ossa_layer(pipeline USES assets body check formats gear mocap motion humanoid render report rig
           LIBRARIES nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
foreach(layer corpus perform)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/../${layer}/CMakeLists.txt)
    target_link_libraries(ossa_pipeline PUBLIC ossa_${layer})
  endif()
endforeach()

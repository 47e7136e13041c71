find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
ossa_layer(pipeline USES assets body check formats gear motion humanoid render report rig
           LIBRARIES nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
if(NOT OSSA_DEMO)
  target_link_libraries(ossa_pipeline PUBLIC ossa_corpus ossa_mocap ossa_perform)
  include(${PROJECT_SOURCE_DIR}/cmake/dask.cmake)
  ossa_carry_dask_driver(ossa_pipeline)
endif()

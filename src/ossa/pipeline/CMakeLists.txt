find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
ossa_layer(pipeline USES assets body check formats gear motion humanoid render report rig
           LIBRARIES nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

find_package(Eigen3 REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
ossa_layer(body USES assets render rig
           LIBRARIES Eigen3::Eigen hwy::hwy nlohmann_json::nlohmann_json)

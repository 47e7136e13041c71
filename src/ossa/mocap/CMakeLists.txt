find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)
ossa_layer(mocap USES assets body media LIBRARIES Eigen3::Eigen nlohmann_json::nlohmann_json)

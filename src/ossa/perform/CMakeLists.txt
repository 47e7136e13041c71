find_package(nlohmann_json REQUIRED)
ossa_layer(perform USES body LIBRARIES nlohmann_json::nlohmann_json)

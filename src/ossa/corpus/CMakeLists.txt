find_package(nlohmann_json REQUIRED)
ossa_layer(corpus USES gear LIBRARIES nlohmann_json::nlohmann_json)

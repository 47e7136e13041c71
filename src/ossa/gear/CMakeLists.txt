find_package(Eigen3 REQUIRED)
ossa_layer(gear USES body LIBRARIES Eigen3::Eigen)

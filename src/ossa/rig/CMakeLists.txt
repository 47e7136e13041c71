find_package(Eigen3 REQUIRED)
find_package(meshoptimizer REQUIRED)
ossa_layer(rig USES check formats LIBRARIES Eigen3::Eigen meshoptimizer::meshoptimizer)

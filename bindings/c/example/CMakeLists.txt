cmake_minimum_required(VERSION 3.20)
project(ossa_example LANGUAGES C)

find_package(ossa 0.1 REQUIRED)

add_executable(animate animate.c)
target_link_libraries(animate PRIVATE ossa::ossa)

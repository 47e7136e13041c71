find_package(benchmark REQUIRED)

add_executable(ossa_bench EXCLUDE_FROM_ALL body_bench.cpp perform_bench.cpp runtime_bench.cpp
               scalar_skin.cpp)
target_link_libraries(ossa_bench PRIVATE ossa_pipeline ossa_runtime benchmark::benchmark)

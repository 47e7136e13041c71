find_package(benchmark REQUIRED)

add_executable(ossa_bench EXCLUDE_FROM_ALL body_bench.cpp perform_bench.cpp runtime_bench.cpp
               scalar_skin.cpp)
target_link_libraries(ossa_bench PRIVATE ossa_pipeline ossa_runtime benchmark::benchmark)

add_executable(ossa_corpus_set EXCLUDE_FROM_ALL corpus_set.cpp)
target_link_libraries(ossa_corpus_set PRIVATE ossa_pipeline)

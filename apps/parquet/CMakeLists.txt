find_package(Parquet REQUIRED)

# The column format is compiled in, so that the helper needs no layer above base.
add_executable(ossa-parquet main.cpp ${PROJECT_SOURCE_DIR}/src/ossa/corpus/table.cpp)
target_link_libraries(ossa-parquet PRIVATE ossa_base Parquet::parquet_shared)
add_dependencies(ossa ossa-parquet)

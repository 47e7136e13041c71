add_executable(ossa-fuzz mutate.cpp readers.cpp settings.cpp
                         ${PROJECT_SOURCE_DIR}/tests/support/sample_scene.cpp)
target_include_directories(ossa-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ossa-fuzz PRIVATE ossa_pipeline)
target_link_options(ossa-fuzz PRIVATE -fsanitize=fuzzer)
if(NOT OSSA_FUZZ)
  set_target_properties(ossa-fuzz PROPERTIES EXCLUDE_FROM_ALL ON) # listed for the linter's sake
endif()

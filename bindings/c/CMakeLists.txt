include(CMakePackageConfigHelpers)

file(STRINGS include/ossa.h abi REGEX "^#define OSSA_ABI_VERSION")
string(REGEX MATCH "[0-9]+" abi "${abi}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ossa_c SHARED ${sources})
add_library(ossa::ossa ALIAS ossa_c)
target_include_directories(ossa_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                         $<INSTALL_INTERFACE:include>)
target_link_libraries(ossa_c PRIVATE ossa_cli)
ossa_share_precompiled(ossa_c)
set_target_properties(ossa_c PROPERTIES
  OUTPUT_NAME $<IF:$<PLATFORM_ID:Windows>,libossa,ossa> # MSVC gives the program an ossa.pdb
  EXPORT_NAME ossa
  SOVERSION ${abi}
  DEFINE_SYMBOL OSSA_EXPORTS
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(LINUX)
  # Hidden visibility does not reach the standard library's templates, nor static dependencies.
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ossa_*; local: *; };")
  target_link_options(ossa_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
  if(NOT OSSA_SANITIZE) # Clang leaves a sanitizer's runtime to the program
    target_link_options(ossa_c PRIVATE LINKER:--no-undefined)
  endif()
endif()

install(TARGETS ossa_c EXPORT ossa RUNTIME DESTINATION bin LIBRARY DESTINATION lib
        ARCHIVE DESTINATION lib)
install(FILES include/ossa.h DESTINATION include)
install(EXPORT ossa FILE ossa-config.cmake NAMESPACE ossa:: DESTINATION lib/cmake/ossa)
write_basic_package_version_file(ossa-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ossa-config-version.cmake DESTINATION lib/cmake/ossa)

if(OSSA_TESTS)
  enable_language(C)
  find_package(Threads REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/bindings/*.c)
  add_executable(ossa_c_test ${sources})
  target_link_libraries(ossa_c_test PRIVATE ossa_c Threads::Threads $<$<PLATFORM_ID:Linux>:m>)
  set_target_properties(ossa_c_test PROPERTIES C_STANDARD 11 LINK_DEPENDS_NO_SHARED ON)
  enable_testing()
  add_test(NAME c_api COMMAND ossa_c_test)
endif()

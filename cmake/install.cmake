# What `cmake --install` lays out beside the C API. tools/package adds the outside libraries, in
# lib/ossa, where they cannot stand in for another program's.
foreach(program ossa ossa-usd ossa-parquet)
  if(TARGET ${program})
    install(TARGETS ${program} DESTINATION bin)
  endif()
endforeach()
foreach(target ossa ossa-usd ossa-parquet ossa_c)
  if(APPLE AND TARGET ${target})
    set_target_properties(${target} PROPERTIES INSTALL_RPATH @loader_path/../lib/ossa)
  endif()
endforeach()

set(manual share/doc/ossa)
install(FILES README.md LICENSE-APACHE LICENSE-MIT DESTINATION ${manual})
install(DIRECTORY adapters docs examples DESTINATION ${manual} USE_SOURCE_PERMISSIONS
        REGEX "/examples/[^/]+/out$|/__pycache__$" EXCLUDE)
install(DIRECTORY bindings/c/example bindings/c/include DESTINATION ${manual}/bindings/c)

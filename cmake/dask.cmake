# ossa_carry_dask_driver(TARGET)
# Gives the target the driver's source as a string literal, in "cluster_driver.inc".
function(ossa_carry_dask_driver target)
  set(driver ${PROJECT_SOURCE_DIR}/bindings/python/ossa/cluster.py)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${driver})
  file(READ ${driver} source)
  file(CONFIGURE OUTPUT dask/cluster_driver.inc CONTENT "R\"python(@source@)python\"\n" @ONLY)
  set_property(SOURCE shooting/cluster.cpp TARGET_DIRECTORY ${target}
               PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/dask)
endfunction()

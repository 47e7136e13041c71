find_package(Threads REQUIRED)
# Only the header: httplib's own target brings OpenSSL, which every command would have to load.
find_path(OSSA_HTTPLIB httplib.h REQUIRED)
ossa_layer(server USES pipeline LIBRARIES Threads::Threads $<$<PLATFORM_ID:Windows>:ws2_32>)
target_include_directories(ossa_server SYSTEM PRIVATE ${OSSA_HTTPLIB})

include(${PROJECT_SOURCE_DIR}/cmake/web.cmake)
ossa_embed_web(ossa_server)

find_package(PNG REQUIRED)
find_package(libjpeg-turbo REQUIRED)
find_library(WEBP_LIBRARY NAMES webp libwebp REQUIRED)
ossa_layer(media USES model LIBRARIES PNG::PNG libjpeg-turbo::turbojpeg ${WEBP_LIBRARY})

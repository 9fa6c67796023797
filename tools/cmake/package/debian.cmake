# Has CPack make one Debian package of all that is installed.

set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg wants a maintainer. Whoever publishes the package gives theirs to cpack.
set(CPACK_PACKAGE_CONTACT Tagflow)
set(CPACK_PACKAGE_DESCRIPTION
    "Tagflow runs streaming programs on one machine or an MPI cluster.
This package holds its programs, headers and static libraries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/open_folders.cmake)
# Naming CMake's default component keeps the manifest of a real installation from being replaced.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} Unspecified /)

# dpkg-shlibdeps adds the shared libraries that the programs load. The packages below start them on
# several ranks, and compile against the libraries, as `tagflow build` does too.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(depends openmpi-bin g++ pkg-config libboost-context-dev libboost-fiber-dev libcereal-dev
            libfmt-dev libopenmpi-dev)
set(recommends graphviz)
if(TARGET tagflow::media)
  list(APPEND depends libavcodec-dev libavformat-dev libswscale-dev libexif-dev libjpeg-dev)
endif()
if(TARGET tagflow::opencl)
  list(APPEND depends ocl-icd-opencl-dev)
  list(APPEND recommends "pocl-opencl-icd | opencl-icd")
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
list(JOIN recommends ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, ffmpeg, time")

set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

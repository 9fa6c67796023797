# The files by which find_package and pkg-config find an installed Tagflow, and its Debian package.

include(CMakePackageConfigHelpers)

# A program that was written against one release works with every later one.
write_basic_package_version_file(tagflow-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES tagflow-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/tagflow-config-version.cmake
              ../codecs.cmake ../kernel_program.cmake
        DESTINATION ${TAGFLOW_INSTALL_CMAKEDIR})

include(pkg_config.cmake)
if(TARGET tagflow::kernel_language)
  tagflow_install_pkg_config(tagflow-kernel-language)
  include(recipe.cmake)
endif()

include(debian.cmake)

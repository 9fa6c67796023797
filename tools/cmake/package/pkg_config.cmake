# Writes and installs the .pc files. Boost and cereal have none to require, and the name of MPI's
# varies, so the core's dependencies are spelled out as this build found them.

# Sets <result> to the compiler flags that the core's public headers need from their dependencies.
function(tagflow_dependency_compile_flags result)
  get_target_property(cereal_folders cereal::cereal INTERFACE_INCLUDE_DIRECTORIES)
  set(folders ${cereal_folders} ${MPI_CXX_INCLUDE_DIRS})
  list(TRANSFORM folders PREPEND -I)
  list(TRANSFORM MPI_CXX_COMPILE_DEFINITIONS PREPEND -D OUTPUT_VARIABLE definitions)
  string(JOIN " " flags ${folders} ${definitions})
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Sets <result> to the flags that link the library files that follow. As CMake would, they also tell
# the program where to load those that lie outside the compiler's own folders.
function(tagflow_library_flags result)
  list(TRANSFORM ARGN REPLACE "/[^/]+$" "" OUTPUT_VARIABLE folders)
  list(REMOVE_DUPLICATES folders)
  list(REMOVE_ITEM folders ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
  list(TRANSFORM folders PREPEND -Wl,-rpath,)
  list(TRANSFORM ARGN REPLACE "^(.*)/lib([^/.]+)\\.[^/]+$" "-L\\1 -l\\2")
  string(JOIN " " flags ${ARGN} ${folders})
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Sets <result> to the linker flags for the core's dependencies.
function(tagflow_dependency_link_flags result)
  set(libraries ${MPI_CXX_LIBRARIES})
  foreach(target Boost::fiber Boost::context fmt::fmt)
    get_target_property(library ${target} LOCATION)
    list(APPEND libraries ${library})
  endforeach()
  tagflow_library_flags(library_flags ${libraries})
  string(JOIN " " flags ${MPI_CXX_LINK_FLAGS} ${library_flags})
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Fills in <name>.pc.in from the variables below, and installs the result.
function(tagflow_install_pkg_config name)
  configure_file(${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Paths start from the .pc file's own folder, so that the installed tree can be moved.
file(RELATIVE_PATH includedir_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
tagflow_dependency_compile_flags(dependency_compile_flags)
tagflow_dependency_link_flags(dependency_link_flags)
tagflow_install_pkg_config(tagflow)

if(TARGET tagflow::media)
  list(JOIN TAGFLOW_CODECS_MODULES ", " codec_modules)
  string(REPLACE ">=" " >= " codec_modules "${codec_modules}")
  tagflow_install_pkg_config(tagflow-media)
endif()

if(TARGET tagflow::opencl)
  tagflow_library_flags(opencl_link_flags ${OpenCL_LIBRARY})
  tagflow_install_pkg_config(tagflow-opencl)
endif()

# find_package(tagflow) defines tagflow::tagflow. It also defines tagflow::media if that was
# installed and its codecs' development files are there; `COMPONENTS media` insists on it.
# tagflow_add_kernel_program builds a program in the kernel language.

include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74 CONFIG COMPONENTS context fiber)
find_dependency(cereal)
find_dependency(fmt)
find_dependency(MPI COMPONENTS CXX)
find_dependency(Threads)

include("${CMAKE_CURRENT_LIST_DIR}/graph-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/interpreter-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/tagflow-targets.cmake")

include("${CMAKE_CURRENT_LIST_DIR}/kernel_language-targets.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/tagflow-command-targets.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/kernel_program.cmake")

include("${CMAKE_CURRENT_LIST_DIR}/codecs.cmake")
if(NOT EXISTS "${CMAKE_CURRENT_LIST_DIR}/media-targets.cmake")
  set(_tagflow_media_obstacle "was skipped when this copy of Tagflow was built")
elseif(NOT TARGET PkgConfig::TAGFLOW_CODECS)
  set(_tagflow_media_obstacle "needs ${TAGFLOW_CODECS_NEEDS}")
else()
  include("${CMAKE_CURRENT_LIST_DIR}/media-targets.cmake")
  set(tagflow_media_FOUND TRUE)
endif()

foreach(_tagflow_component IN LISTS tagflow_FIND_COMPONENTS)
  if(tagflow_FIND_REQUIRED_${_tagflow_component} AND NOT tagflow_${_tagflow_component}_FOUND)
    set(tagflow_FOUND FALSE)
    if(_tagflow_component STREQUAL "media")
      set(tagflow_NOT_FOUND_MESSAGE "tagflow::media ${_tagflow_media_obstacle}")
    else()
      set(tagflow_NOT_FOUND_MESSAGE "Tagflow has no component named ${_tagflow_component}")
    endif()
  endif()
endforeach()

# find_package(tagflow) defines tagflow::tagflow. It also defines tagflow::media and tagflow::opencl
# if they were installed and their libraries' development files are there; `COMPONENTS media opencl`
# insists on them.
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

include("${CMAKE_CURRENT_LIST_DIR}/tagflow-command-targets.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/kernel_program.cmake")

# Includes a component's targets, or sets _tagflow_<component>_obstacle to why it cannot.
macro(_tagflow_include_component component dependency needs)
  if(NOT EXISTS "${CMAKE_CURRENT_LIST_DIR}/${component}-targets.cmake")
    set(_tagflow_${component}_obstacle "was skipped when this copy of Tagflow was built")
  elseif(NOT TARGET ${dependency})
    set(_tagflow_${component}_obstacle "needs ${needs}")
  else()
    include("${CMAKE_CURRENT_LIST_DIR}/${component}-targets.cmake")
    set(tagflow_${component}_FOUND TRUE)
  endif()
endmacro()

include("${CMAKE_CURRENT_LIST_DIR}/codecs.cmake")
_tagflow_include_component(media PkgConfig::TAGFLOW_CODECS "${TAGFLOW_CODECS_NEEDS}")
find_package(OpenCL QUIET)
_tagflow_include_component(opencl OpenCL::OpenCL "the development files of an OpenCL loader")
_tagflow_include_component(kernel_language tagflow::tagflow "the core")

foreach(_tagflow_component IN LISTS tagflow_FIND_COMPONENTS)
  if(tagflow_FIND_REQUIRED_${_tagflow_component} AND NOT tagflow_${_tagflow_component}_FOUND)
    set(tagflow_FOUND FALSE)
    if(DEFINED _tagflow_${_tagflow_component}_obstacle)
      set(tagflow_NOT_FOUND_MESSAGE
          "tagflow::${_tagflow_component} ${_tagflow_${_tagflow_component}_obstacle}")
    else()
      set(tagflow_NOT_FOUND_MESSAGE "Tagflow has no component named ${_tagflow_component}")
    endif()
  endif()
endforeach()

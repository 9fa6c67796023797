if(NOT TARGET tagflow::media)
  return()
endif()

# The geometry and the drawing that the vision programs share.
add_library(tagflow_sketch STATIC canvas.cpp rectangle.cpp)
tagflow_set_compile_options(tagflow_sketch)
target_include_directories(tagflow_sketch PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(tagflow_sketch PUBLIC tagflow::media)

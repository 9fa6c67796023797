if(NOT TARGET tagflow_flow_models)
  return()
endif()

# What judges the models' results, in doubles.
add_library(tagflow_flow_checks STATIC deviation.cpp factors.cpp filter_check.cpp
                                       picture_checks.cpp)
tagflow_set_compile_options(tagflow_flow_checks)
target_link_libraries(tagflow_flow_checks PUBLIC tagflow_flow_models PRIVATE fmt::fmt)

if(NOT TARGET tagflow_flow_models)
  tagflow_skip("the tests of tagflow-flow's models" "those models")
  return()
endif()

find_package(hwy REQUIRED)

tagflow_add_suite(
  flow
  SOURCES bodies.cpp filter_test.cpp lu_test.cpp picture_test.cpp
  LIBRARIES tagflow_flow_models hwy::hwy)

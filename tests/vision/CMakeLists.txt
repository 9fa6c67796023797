tagflow_find_opencv(OpenCV::filters core imgproc)
if(NOT TARGET tagflow_vision_kernels OR NOT TARGET OpenCV::filters)
  tagflow_skip("the tests of vision" "tagflow-vision and OpenCV's imgproc")
  return()
endif()

find_package(hwy REQUIRED)

tagflow_add_suite(
  vision
  SOURCES lanes_test.cpp operator_test.cpp region_test.cpp scenes.cpp tracking_test.cpp
  LIBRARIES tagflow_vision_kernels OpenCV::filters hwy::hwy)
tagflow_add_public_data_test(vision)

tagflow_find_opencv(OpenCV::judge calib3d core features2d imgproc)
if(NOT TARGET tagflow_sift_kernels OR NOT TARGET OpenCV::judge)
  tagflow_skip("the tests of SIFT" "tagflow-sift and OpenCV's calib3d")
  return()
endif()

find_package(hwy REQUIRED)

tagflow_add_suite(
  sift
  SOURCES accuracy_test.cpp detection_test.cpp detectors.cpp matching_test.cpp
  LIBRARIES tagflow_sift_kernels OpenCV::judge fmt::fmt hwy::hwy)
tagflow_add_public_data_test(sift)

if(NOT TARGET tagflow_mjpeg_kernels)
  return()
endif()

find_package(JPEG REQUIRED)
find_package(hwy REQUIRED)

tagflow_add_suite(
  mjpeg
  SOURCES encoder_test.cpp pattern_test.cpp strips_test.cpp vector_test.cpp
  LIBRARIES tagflow_mjpeg_kernels JPEG::JPEG hwy::hwy)
tagflow_add_public_data_test(mjpeg)

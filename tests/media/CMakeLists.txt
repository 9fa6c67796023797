if(NOT TARGET tagflow::media)
  return()
endif()

tagflow_add_suite(
  media
  SOURCES folder_test.cpp frame_test.cpp picture_test.cpp raster_test.cpp reader_failure_test.cpp
          reader_test.cpp resume_test.cpp writer_test.cpp
  LIBRARIES tagflow::media Threads::Threads)
tagflow_add_public_data_test(media)

# A program of its own, because the mock stands in for functions of the C library.
tagflow_add_suite(
  camera
  SOURCES camera_test.cpp mock_camera.cpp mock_system_calls.cpp
  LIBRARIES tagflow::media Threads::Threads)

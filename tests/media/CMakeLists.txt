if(NOT TARGET tagflow::media)
  return()
endif()

tagflow_add_suite(
  media
  SOURCES frame_test.cpp picture_test.cpp reader_failure_test.cpp reader_test.cpp writer_test.cpp
  LIBRARIES tagflow::media Threads::Threads)
tagflow_add_public_data_test(media)

if(NOT TARGET tagflow::media)
  return()
endif()

tagflow_add_suite(
  media
  SOURCES appearance_test.cpp folder_test.cpp frame_test.cpp picture_test.cpp raster_test.cpp
          reader_failure_test.cpp reader_test.cpp resume_test.cpp timing_test.cpp writer_test.cpp
  LIBRARIES tagflow::media Threads::Threads)
tagflow_add_public_data_test(media)

# A program of its own, because the mock stands in for functions of the C library.
tagflow_add_suite(
  camera
  SOURCES camera_test.cpp mock_camera.cpp mock_system_calls.cpp
  LIBRARIES tagflow::media Threads::Threads)

# Whole programs, on the kinds of file that people bring.
if(TARGET tagflow-mjpeg AND TARGET tagflow-sift AND TARGET tagflow-vision)
  tagflow_add_suite(media-programs SOURCES programs_test.cpp LIBRARIES tagflow::media fmt::fmt)
  add_dependencies(test-media-programs tagflow-mjpeg tagflow-sift tagflow-vision)
  target_compile_definitions(
    test-media-programs PRIVATE TAGFLOW_MPIRUN="${TAGFLOW_MPIRUN}"
                                TAGFLOW_PROGRAMS="$<TARGET_FILE_DIR:tagflow-mjpeg>")
  tagflow_add_public_data_test(media-programs)
endif()

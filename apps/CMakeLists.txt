add_subdirectory(examples)
add_subdirectory(media)
add_subdirectory(mjpeg)

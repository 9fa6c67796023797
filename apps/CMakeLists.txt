add_subdirectory(media)
add_subdirectory(flags)
add_subdirectory(mjpeg)
add_subdirectory(examples)

if(NOT TARGET PkgConfig::TAGFLOW_CODECS)
  tagflow_skip(tagflow::media "${TAGFLOW_CODECS_NEEDS}")
  return()
endif()

tagflow_add_library(
  media
  src/camera/camera.cpp
  src/camera/camera_decoder.cpp
  src/camera/capture_device.cpp
  src/camera/open_camera.cpp
  src/colour_conversion.cpp
  src/ffmpeg/decoding.cpp
  src/ffmpeg/format_mapping.cpp
  src/ffmpeg/log_capture.cpp
  src/ffmpeg/pixel_converter.cpp
  src/ffmpeg/raster_mapping.cpp
  src/ffmpeg/transparency.cpp
  src/file_descriptor.cpp
  src/frame.cpp
  src/reading/container_opening.cpp
  src/reading/decoding_source.cpp
  src/reading/demuxer.cpp
  src/reading/frame_timing.cpp
  src/reading/input_file.cpp
  src/reading/jpeg_picture.cpp
  src/reading/open_video.cpp
  src/reading/orientation.cpp
  src/reading/picture_folder.cpp
  src/reading/picture_reading.cpp
  src/reading/picture_sequence.cpp
  src/reading/raster_reading.cpp
  src/reading/raw_source.cpp
  src/reading/video_reader.cpp
  src/size_limits.cpp
  src/writing/container.cpp
  src/writing/encoder.cpp
  src/writing/muxer.cpp
  src/writing/output_file.cpp
  src/writing/picture_writing.cpp
  src/writing/video_writer.cpp)
target_include_directories(tagflow_media PRIVATE src)
target_link_libraries(tagflow_media PUBLIC tagflow::tagflow PRIVATE PkgConfig::TAGFLOW_CODECS fmt::fmt)

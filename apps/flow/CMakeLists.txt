if(NOT TARGET tagflow_flow_models OR NOT TARGET tagflow_numbers)
  tagflow_skip(tagflow-flow "tagflow::opencl, tagflow::media, Highway, CLI11 and libsndfile")
  return()
endif()

tagflow_add_app(
  tagflow-flow
  arguments.cpp
  arrays.cpp
  built_in.cpp
  commands/blend_command.cpp
  commands/devices_command.cpp
  commands/filter_commands.cpp
  commands/lu_command.cpp
  commands/run_command.cpp
  commands/wavelet_command.cpp
  files/file_names.cpp
  files/frame_planes.cpp
  files/in_step.cpp
  files/number_input.cpp
  files/number_writers.cpp
  files/picture_input.cpp
  files/picture_writer.cpp
  files/tables.cpp
  files/text_rows.cpp
  job.cpp
  main.cpp
  summary.cpp
  wavelet_pictures.cpp)
target_link_libraries(tagflow-flow PRIVATE tagflow_numbers tagflow_flow_checks fmt::fmt)

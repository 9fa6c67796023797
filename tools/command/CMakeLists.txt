find_package(CLI11 QUIET)
if(NOT CLI11_FOUND)
  tagflow_skip("the tagflow command" CLI11)
  return()
endif()

tagflow_add_app(
  tagflow-command
  main.cpp
  output.cpp
  predict_commands.cpp
  report_commands.cpp
  selection.cpp
  view_command.cpp)
set_target_properties(tagflow-command PROPERTIES OUTPUT_NAME tagflow)
target_compile_definitions(tagflow-command PRIVATE TAGFLOW_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagflow-command PRIVATE tagflow_predict tagflow_trace_view CLI11::CLI11)

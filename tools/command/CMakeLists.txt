if(NOT TARGET tagflow_flags)
  tagflow_skip("the tagflow command" CLI11)
  return()
endif()

tagflow_add_app(
  tagflow-command
  cpp_compiler.cpp
  kernel_commands.cpp
  main.cpp
  output.cpp
  predict_commands.cpp
  report_commands.cpp
  selection.cpp
  view_command.cpp)
add_executable(tagflow::command ALIAS tagflow-command)
set_target_properties(tagflow-command PROPERTIES OUTPUT_NAME tagflow EXPORT_NAME command)
# Where the recipe for `tagflow build` is installed, as seen from the command.
file(RELATIVE_PATH recipe "/${CMAKE_INSTALL_FULL_BINDIR}"
     "/${CMAKE_INSTALL_FULL_LIBDIR}/tagflow/tagflow-build.json")
target_compile_definitions(tagflow-command PRIVATE TAGFLOW_INSTALLED_RECIPE="${recipe}"
                                                   TAGFLOW_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagflow-command PRIVATE tagflow_compiler tagflow_flags tagflow_predict
                                              tagflow_trace_view)
# `tagflow build` links programs with it.
add_dependencies(tagflow-command tagflow_kernel_language)

if(PROJECT_IS_TOP_LEVEL)
  install(EXPORT tagflow-command-targets NAMESPACE tagflow:: DESTINATION ${TAGFLOW_INSTALL_CMAKEDIR})
endif()

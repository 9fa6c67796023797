add_library(
  tagflow_predict STATIC
  calibration.cpp
  machine_file.cpp
  planning/bound.cpp
  planning/planner.cpp
  planning/schedule.cpp
  planning/task_graph.cpp
  prediction.cpp
  prediction_report.cpp
  replay.cpp
  script.cpp)
tagflow_set_compile_options(tagflow_predict)
target_link_libraries(tagflow_predict PUBLIC tagflow_trace_tools)

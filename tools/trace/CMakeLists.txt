add_library(
  tagflow_trace_tools STATIC
  analysis/bottleneck.cpp
  analysis/causes.cpp
  analysis/device_load.cpp
  analysis/device_verdict.cpp
  analysis/latency.cpp
  analysis/live_verdict.cpp
  analysis/load.cpp
  analysis/misses.cpp
  analysis/path.cpp
  analysis/summary.cpp
  analysis/timing.cpp
  model/age_range.cpp
  model/stand_in_graph.cpp
  model/traced_run.cpp
  reading/causality.cpp
  reading/events.cpp
  reading/lane_decoder.cpp
  reading/read_run.cpp
  reading/trace_blocks.cpp
  reports/chrome_events.cpp
  reports/comparison.cpp
  reports/device_summary.cpp
  reports/device_work.cpp
  reports/fates.cpp
  reports/journey.cpp
  reports/phrases.cpp
  reports/summary_json.cpp
  reports/summary_text.cpp
  reports/timing_json.cpp
  reports/timing_text.cpp)
tagflow_set_compile_options(tagflow_trace_tools)
target_include_directories(tagflow_trace_tools PUBLIC ..)
target_link_libraries(tagflow_trace_tools PUBLIC tagflow_internals tagflow_system fmt::fmt
                                                 nlohmann_json::nlohmann_json)

add_subdirectory(view)

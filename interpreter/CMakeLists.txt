tagflow_add_library(
  interpreter
  src/dataflow/batch_queue.cpp
  src/dataflow/borrowing.cpp
  src/dataflow/brakes.cpp
  src/dataflow/contexts.cpp
  src/dataflow/execution.cpp
  src/dataflow/fold.cpp
  src/dataflow/heads.cpp
  src/dataflow/invocation.cpp
  src/dataflow/lane.cpp
  src/dataflow/lanes.cpp
  src/dataflow/layout.cpp
  src/dataflow/ledger.cpp
  src/dataflow/lending.cpp
  src/dataflow/lifecycle.cpp
  src/dataflow/match_store.cpp
  src/dataflow/matcher.cpp
  src/dataflow/node_plan.cpp
  src/dataflow/packer.cpp
  src/dataflow/position.cpp
  src/dataflow/recorder.cpp
  src/dataflow/report.cpp
  src/dataflow/router.cpp
  src/dataflow/running_kernels.cpp
  src/dataflow/serial_queue.cpp
  src/dataflow/shortcuts.cpp
  src/dataflow/stepper.cpp
  src/dataflow/stops.cpp
  src/dataflow/stream_head.cpp
  src/dataflow/timings.cpp
  src/dataflow/trace_shipper.cpp
  src/dataflow/traced_call.cpp
  src/dataflow/walk.cpp
  src/environment.cpp
  src/plan/plan.cpp
  src/plan/plan_file.cpp
  src/plan/timetable.cpp
  src/protocol/coordinator.cpp
  src/protocol/failure.cpp
  src/protocol/header.cpp
  src/protocol/homes.cpp
  src/protocol/lifelines.cpp
  src/protocol/stall_detector.cpp
  src/protocol/verdict.cpp
  src/protocol/window.cpp
  src/read.cpp
  src/runtime/active_run.cpp
  src/runtime/cores.cpp
  src/runtime/dispatcher.cpp
  src/runtime/keepers.cpp
  src/runtime/live_engine.cpp
  src/runtime/live_ticket.cpp
  src/runtime/monitor.cpp
  src/runtime/options.cpp
  src/runtime/places.cpp
  src/runtime/progress_display.cpp
  src/runtime/progress_text.cpp
  src/runtime/run_main.cpp
  src/runtime/run_table.cpp
  src/runtime/runtime.cpp
  src/runtime/settings.cpp
  src/runtime/shared_values.cpp
  src/runtime/signal_watch.cpp
  src/runtime/standard_streams.cpp
  src/runtime/tracing.cpp
  src/simulator/simulated_engine.cpp
  src/simulator/simulation.cpp
  src/simulator/virtual_carrier.cpp
  src/simulator/virtual_network.cpp
  src/simulator/virtual_rank.cpp
  src/trace/block.cpp
  src/trace/cpu_meter.cpp
  src/trace/firing_log.cpp
  src/trace/journal.cpp
  src/trace/process_facts.cpp
  src/trace/records.cpp
  src/trace/run_records.cpp
  src/trace/spelling.cpp
  src/trace/trace_clock.cpp
  src/trace/trace_file.cpp
  src/trace/traffic_log.cpp
  src/transport/envelope.cpp
  src/transport/launcher.cpp
  src/transport/mpi_library.cpp
  src/transport/mpi_transport.cpp
  src/transport/network.cpp
  src/workers/call_threads.cpp
  src/workers/carriers.cpp
  src/workers/crew.cpp
  src/workers/pool.cpp
  src/workers/scheduler.cpp
  src/workers/worker.cpp)
target_include_directories(tagflow_interpreter PRIVATE src)
target_link_libraries(
  tagflow_interpreter
  PUBLIC tagflow::graph MPI::MPI_CXX Threads::Threads
  PRIVATE Boost::context Boost::fiber fmt::fmt)
# Not linked, since a static library would then ask its users for it.
target_include_directories(
  tagflow_interpreter SYSTEM
  PRIVATE $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)

# The private headers, for the tests and tools that reach the simulator or the interpreter's parts.
add_library(tagflow_internals INTERFACE)
target_include_directories(tagflow_internals INTERFACE src)
target_link_libraries(tagflow_internals INTERFACE tagflow::interpreter Boost::headers)

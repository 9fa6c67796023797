set(MPI_CXX_SKIP_MPICXX ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context fiber)
find_package(fmt REQUIRED)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

tagflow_add_library(
  interpreter
  src/dataflow/execution.cpp
  src/dataflow/kernel_caller.cpp
  src/dataflow/layout.cpp
  src/dataflow/ledger.cpp
  src/dataflow/matcher.cpp
  src/dataflow/position.cpp
  src/dataflow/router.cpp
  src/dataflow/serial_queue.cpp
  src/dataflow/sources.cpp
  src/dataflow/stepper.cpp
  src/dataflow/stream_head.cpp
  src/environment.cpp
  src/protocol/coordinator.cpp
  src/protocol/failure.cpp
  src/protocol/window.cpp
  src/runtime/active_run.cpp
  src/runtime/cores.cpp
  src/runtime/dispatcher.cpp
  src/runtime/engine.cpp
  src/runtime/monitor.cpp
  src/runtime/options.cpp
  src/runtime/progress_display.cpp
  src/runtime/progress_text.cpp
  src/runtime/report.cpp
  src/runtime/run_main.cpp
  src/runtime/run_table.cpp
  src/runtime/run_ticket.cpp
  src/runtime/runtime.cpp
  src/runtime/settings.cpp
  src/runtime/signal_watch.cpp
  src/runtime/standard_error.cpp
  src/transport/envelope.cpp
  src/transport/launcher.cpp
  src/transport/mpi_library.cpp
  src/transport/mpi_transport.cpp
  src/transport/network.cpp
  src/workers/carriers.cpp
  src/workers/crew.cpp
  src/workers/scheduler.cpp
  src/workers/worker.cpp)
target_include_directories(tagflow_interpreter PRIVATE src)
target_link_libraries(
  tagflow_interpreter
  PUBLIC tagflow::graph MPI::MPI_CXX Threads::Threads
  PRIVATE Boost::context Boost::fiber fmt::fmt)

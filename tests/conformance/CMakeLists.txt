# One suite of the promises that users rely on, through the public API, in every way of running.
tagflow_add_program(
  test-conformance
  main.cpp
  batch_test.cpp
  call_test.cpp
  factory_test.cpp
  failure_test.cpp
  field_age_test.cpp
  field_failure_test.cpp
  field_index_test.cpp
  field_shape_test.cpp
  field_stream_test.cpp
  filter_failure_test.cpp
  filter_model.cpp
  filter_random_test.cpp
  filter_teleport_test.cpp
  filter_test.cpp
  module_test.cpp
  nesting.cpp
  nesting_test.cpp
  random_filter_model.cpp
  recover_test.cpp
  repertoire_test.cpp
  run_test.cpp
  sabotage_test.cpp
  skeleton_test.cpp
  stream_test.cpp
  timing_test.cpp
  value_test.cpp
  waiting_test.cpp)
target_include_directories(test-conformance PRIVATE ..)
target_link_libraries(test-conformance PRIVATE doctest::doctest tagflow::tagflow tagflow_internals)

# conform(<name> [<variable>=<value>...] [COMMAND <launcher>...]) runs the suite with the default
# window, and with a window of 1.
function(conform name)
  cmake_parse_arguments(PARSE_ARGV 1 way "" "" COMMAND)
  set(command COMMAND ${way_COMMAND} $<TARGET_FILE:test-conformance>)
  tagflow_add_test(conformance-${name} ENVIRONMENT ${way_UNPARSED_ARGUMENTS} ${command})
  tagflow_add_test(conformance-${name}-window-1 ENVIRONMENT ${way_UNPARSED_ARGUMENTS}
                   TAGFLOW_WINDOW=1 ${command})
endfunction()

conform(sequential TAGFLOW_SEQUENTIAL=1)
conform(simulated TAGFLOW_TEST_SIMULATE=1)
foreach(workers 1 2 8)
  conform(${workers}-workers TAGFLOW_WORKERS=${workers})
endforeach()
conform(2-workers-bare TAGFLOW_WORKERS=2 TAGFLOW_BATCH=1 TAGFLOW_FUSION=0)
conform(2-workers-traced TAGFLOW_WORKERS=2 TAGFLOW_TRACE=/dev/null)
foreach(ranks 2 3 4)
  conform(${ranks}-ranks COMMAND ${TAGFLOW_MPIRUN} -np ${ranks})
endforeach()
conform(2-ranks-3-workers TAGFLOW_WORKERS=3 COMMAND ${TAGFLOW_MPIRUN} -np 2 --bind-to none)
conform(2-ranks-sequential TAGFLOW_SEQUENTIAL=1 COMMAND ${TAGFLOW_MPIRUN} -np 2)
conform(2-ranks-tcp OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo COMMAND ${TAGFLOW_MPIRUN}
        -np 2)

tagflow_add_program(test-host-program host_program_test.cpp)
target_link_libraries(test-host-program PRIVATE doctest::doctest tagflow::tagflow)
tagflow_add_test(host-program COMMAND ${TAGFLOW_MPIRUN} -np 4 $<TARGET_FILE:test-host-program>)

# One suite of the promises that users rely on, through the public API, in every way of running.
tagflow_add_program(
  test-conformance
  main.cpp
  call_test.cpp
  factory_test.cpp
  failure_test.cpp
  run_test.cpp
  skeleton_test.cpp
  value_test.cpp
  waiting_test.cpp)
target_include_directories(test-conformance PRIVATE ..)
target_link_libraries(test-conformance PRIVATE doctest::doctest tagflow::tagflow)

set(suite $<TARGET_FILE:test-conformance>)
tagflow_add_test(conformance-sequential ENVIRONMENT TAGFLOW_SEQUENTIAL=1 COMMAND ${suite})
tagflow_add_test(conformance-window-1 ENVIRONMENT TAGFLOW_WINDOW=1 COMMAND ${suite})
foreach(workers 1 2 4)
  tagflow_add_test(conformance-${workers}-workers ENVIRONMENT TAGFLOW_WORKERS=${workers}
                   COMMAND ${suite})
endforeach()
foreach(ranks 1 2 3 4)
  tagflow_add_test(conformance-${ranks}-ranks COMMAND ${TAGFLOW_MPIRUN} -np ${ranks} ${suite})
endforeach()
tagflow_add_test(conformance-2-ranks-3-workers ENVIRONMENT TAGFLOW_WORKERS=3
                 COMMAND ${TAGFLOW_MPIRUN} -np 2 --bind-to none ${suite})
tagflow_add_test(conformance-2-ranks-sequential ENVIRONMENT TAGFLOW_SEQUENTIAL=1
                 COMMAND ${TAGFLOW_MPIRUN} -np 2 ${suite})
tagflow_add_test(conformance-3-ranks-window-1 ENVIRONMENT TAGFLOW_WINDOW=1
                 COMMAND ${TAGFLOW_MPIRUN} -np 3 ${suite})
tagflow_add_test(conformance-2-ranks-tcp ENVIRONMENT OMPI_MCA_btl=self,tcp
                 OMPI_MCA_btl_tcp_if_include=lo COMMAND ${TAGFLOW_MPIRUN} -np 2 ${suite})

tagflow_add_program(test-host-program host_program_test.cpp)
target_link_libraries(test-host-program PRIVATE doctest::doctest tagflow::tagflow)
tagflow_add_test(host-program COMMAND ${TAGFLOW_MPIRUN} -np 4 $<TARGET_FILE:test-host-program>)

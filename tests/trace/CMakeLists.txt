# Traces of simulated runs have times that are known beforehand.
tagflow_add_suite(
  trace
  SOURCES analysis_test.cpp device_test.cpp fields_test.cpp live_test.cpp plan_test.cpp
          prediction_test.cpp reader_test.cpp recording_test.cpp stored_test.cpp
  LIBRARIES tagflow::tagflow tagflow_predict)
target_compile_definitions(test-trace PRIVATE TAGFLOW_STORED="${PROJECT_SOURCE_DIR}/tests/stored")

if(TARGET tagflow::opencl)
  tagflow_add_suite(trace-opencl SOURCES opencl_test.cpp LIBRARIES tagflow::opencl tagflow_predict)
  set_tests_properties(trace-opencl PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped for lack of")
endif()

# The conformance suite is traced, and then this program reads what that has left.
tagflow_add_program(test-whole-suite whole_suite_test.cpp)
target_link_libraries(test-whole-suite PRIVATE tagflow_test_main tagflow::tagflow tagflow_predict)
set(trace ${CMAKE_CURRENT_BINARY_DIR}/conformance.trace)
tagflow_add_test(conformance-traced ENVIRONMENT TAGFLOW_TRACE=${trace} TAGFLOW_WORKERS=2
                 COMMAND ${TAGFLOW_MPIRUN} -np 2 --bind-to none $<TARGET_FILE:test-conformance>)
tagflow_add_test(conformance-trace ENVIRONMENT TAGFLOW_TEST_TRACE=${trace} COMMAND test-whole-suite)
set_tests_properties(conformance-traced PROPERTIES FIXTURES_SETUP conformance-trace)
set_tests_properties(conformance-trace PROPERTIES FIXTURES_REQUIRED conformance-trace)

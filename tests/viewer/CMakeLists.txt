# These open the viewer's pages in headless Chromium.
if(NOT TARGET test-planted)
  tagflow_skip("the tests of the viewer" test-planted)
  return()
endif()

tagflow_add_program(test-hostile-texts hostile_texts.cpp)
target_link_libraries(test-hostile-texts PRIVATE tagflow_trace_view)

tagflow_add_program(test-live-run live_run.cpp)
target_link_libraries(test-live-run PRIVATE tagflow::tagflow tagflow_internals)

tagflow_add_program(test-device-run device_run.cpp)
target_link_libraries(test-device-run PRIVATE tagflow::tagflow)

foreach(topic command devices endings graph highlights incidents million still texts timeline)
  tagflow_add_test(
    viewer-${topic}
    ENVIRONMENT TAGFLOW_PROGRAMS=$<TARGET_FILE_DIR:test-planted> TAGFLOW_MPIRUN=${TAGFLOW_MPIRUN}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_or_skip.sh ${topic}_test.js)
  set_tests_properties(viewer-${topic} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(viewer-million PROPERTIES LABELS slow)

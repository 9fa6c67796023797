tagflow_add_suite(
  interpreter
  SOURCES cores_test.cpp envelope_test.cpp monitor_pace_test.cpp places_test.cpp progress_test.cpp
          scheduler_test.cpp window_test.cpp
  LIBRARIES tagflow_internals)

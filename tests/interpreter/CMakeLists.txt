# These test the interpreter's parts, and so see its private headers.
tagflow_add_suite(
  interpreter
  SOURCES any_order_test.cpp envelope_test.cpp progress_test.cpp scheduler_test.cpp window_test.cpp
  LIBRARIES tagflow::interpreter Boost::headers)
target_include_directories(test-interpreter PRIVATE ${PROJECT_SOURCE_DIR}/interpreter/src)

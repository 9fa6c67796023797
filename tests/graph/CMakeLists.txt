tagflow_add_suite(
  graph
  SOURCES archive_test.cpp buffer_test.cpp
  LIBRARIES tagflow::graph)

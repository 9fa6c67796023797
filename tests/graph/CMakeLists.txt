tagflow_add_suite(
  graph
  SOURCES archive_test.cpp buffer_test.cpp graph_test.cpp placement_test.cpp region_test.cpp
          value_test.cpp
  LIBRARIES tagflow::graph)

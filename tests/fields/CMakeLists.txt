tagflow_add_suite(
  fields
  SOURCES array_test.cpp placement_test.cpp random_program_test.cpp shelf_test.cpp
  LIBRARIES tagflow::tagflow tagflow_internals)

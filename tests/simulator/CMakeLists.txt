# What needs many ranks or a clock is tested in virtual time.
tagflow_add_suite(
  simulator
  SOURCES any_order_test.cpp balance_test.cpp batch_size_test.cpp budget_test.cpp
          fitness_test.cpp live_test.cpp overload_test.cpp patience_test.cpp
          race_test.cpp share_test.cpp shared_clock_test.cpp
  LIBRARIES tagflow::tagflow tagflow_internals)
target_include_directories(test-simulator PRIVATE ${PROJECT_SOURCE_DIR}/tools)

# Apart, since a stop at every event would take the sanitizers too long.
tagflow_add_suite(
  checkpoints
  SOURCES checkpoint_test.cpp
  LIBRARIES tagflow::tagflow tagflow_internals)

tagflow_add_suite(layers SOURCES layers_test.cpp)
target_compile_definitions(test-layers PRIVATE TAGFLOW_CHECKOUT="${PROJECT_SOURCE_DIR}")

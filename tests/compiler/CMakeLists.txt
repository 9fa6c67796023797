tagflow_add_suite(
  compiler
  SOURCES declared_name_test.cpp diagnostic_test.cpp limit_test.cpp mutation_test.cpp text_test.cpp translation_test.cpp
  LIBRARIES tagflow_compiler)
target_compile_definitions(test-compiler PRIVATE TAGFLOW_CHECKOUT="${PROJECT_SOURCE_DIR}")

# tools/fuzz links it with libFuzzer. This target keeps it compiling, and gives clang-tidy the flags.
add_library(tagflow_fuzz_target OBJECT fuzz_target.cpp)
tagflow_set_compile_options(tagflow_fuzz_target)
target_include_directories(tagflow_fuzz_target PRIVATE ..)
target_link_libraries(tagflow_fuzz_target PRIVATE tagflow_compiler)

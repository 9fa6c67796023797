# The kernel language's compiler. It needs nothing of the interpreter.
add_library(
  tagflow_compiler STATIC
  checking/accesses.cpp
  checking/checker.cpp
  checking/definitions.cpp
  checking/instances.cpp
  checking/kernel_checker.cpp
  checking/last_uses.cpp
  checking/number.cpp
  checking/scope.cpp
  checking/symbols.cpp
  checking/types.cpp
  reading/cpp_scanner.cpp
  reading/cursor.cpp
  reading/kernel_parser.cpp
  reading/lexer.cpp
  reading/parser.cpp
  reading/phrases.cpp
  text/diagnostic.cpp
  text/source.cpp
  text/suggestion.cpp
  writing/cpp.cpp
  writing/cpp_spelling.cpp
  writing/cpp_text.cpp
  writing/declared_name.cpp
  writing/dot.cpp
  writing/kernel_body.cpp
  writing/wiring.cpp)
tagflow_set_compile_options(tagflow_compiler)
# It takes milliseconds on any real program, and every build of one waits for it to be compiled.
target_compile_options(tagflow_compiler PRIVATE $<$<CONFIG:Release>:-O1>)
target_include_directories(tagflow_compiler PUBLIC ..)
target_link_libraries(tagflow_compiler PUBLIC fmt::fmt PRIVATE Boost::headers)

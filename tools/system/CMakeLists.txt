add_library(tagflow_system STATIC process.cpp temporary.cpp)
tagflow_set_compile_options(tagflow_system)
target_include_directories(tagflow_system PUBLIC ..)

add_subdirectory(examples)

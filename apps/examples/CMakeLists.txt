tagflow_add_program(example-squares squares.cpp)
target_link_libraries(example-squares PRIVATE tagflow::tagflow)

# The front ends are templates. Their target, tagflow::tagflow, is the one that users link.
tagflow_add_library(tagflow)
target_link_libraries(tagflow_tagflow INTERFACE tagflow::interpreter)

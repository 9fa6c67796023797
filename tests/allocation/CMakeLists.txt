# A program of its own, since it replaces operator new.
tagflow_add_suite(allocation SOURCES allocation_test.cpp counting_new.cpp LIBRARIES tagflow::tagflow)

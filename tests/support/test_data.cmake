include_guard()

# Runs the cases of the suite <name> that need public files, as the test <name>-public-data.
# Without the folder no case runs, and CTest shows the test as skipped.
function(tagflow_add_public_data_test name)
  add_test(NAME ${name}-public-data COMMAND test-${name} "--test-suite=public data")
  set_tests_properties(
    ${name}-public-data
    PROPERTIES ENVIRONMENT "TAGFLOW_TEST_DATA=${TAGFLOW_TEST_DATA}"
               SKIP_REGULAR_EXPRESSION "test cases: +0 "
               TIMEOUT 300)
endfunction()

# Each wrong program in misuse.cpp must fail to compile, with the sentence that says why.
function(expect_refusal case sentence)
  set(includes $<TARGET_PROPERTY:tagflow_tagflow,INTERFACE_INCLUDE_DIRECTORIES>)
  add_test(
    NAME misuse-${case}
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -D${case} "-I$<JOIN:${includes},;-I>"
            ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp
    COMMAND_EXPAND_LISTS)
  # A second error would bury the first.
  set_tests_properties(misuse-${case} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${sentence}"
                                                 FAIL_REGULAR_EXPRESSION "error: .*error: ")
endfunction()

expect_refusal(STATE_IN_FARM "must be callable as const")
expect_refusal(STATE_IN_SCM "must be callable as const")
expect_refusal(DEFERRED_IN_FARM "use per_worker or per_rank")
expect_refusal(SINK_IN_FARM "a sink cannot be inside a farm")
expect_refusal(WRONG_TYPE "cannot take what the step before it gives")
expect_refusal(NO_SOURCE "must begin with a source")
expect_refusal(NO_SINK "must end with a sink")
expect_refusal(AFTER_SINK "nothing can follow a sink")
expect_refusal(SOURCE_WITHOUT_END "returns a std::optional")
expect_refusal(WRONG_SPLIT "scm's split must be")
expect_refusal(FILTER_IN_SCM "so it cannot filter")
expect_refusal(FLAT_MAP_IN_BRANCH "only a pipeline or a farm can hold it")
expect_refusal(FLAT_MAP_WITHOUT_RANGE "must return a range")
expect_refusal(SLIDING_IN_FARM "sliding holds state")
expect_refusal(ITERMEM_IN_FARM "itermem holds state")
expect_refusal(ITERMEM_WITHOUT_PAIR "must return a std::pair of the next state")
expect_refusal(UNEQUAL_SIDES "both sides of a branch must give the same type")
expect_refusal(UNEQUAL_FALLBACK "best and fallback must give the same type")
expect_refusal(LIVE_STAGE "live and in_group take a source")
expect_refusal(WRONG_CONDITION "a condition must return a bool")
expect_refusal(LOOP_CHANGES_TYPE "must return the type that it takes")
expect_refusal(STATE_IN_LOOP "must be callable as const")
expect_refusal(DATA_FARM_WITHOUT_VECTOR "item must be a std::vector")
expect_refusal(WRONG_ACCUMULATE "accumulate must be callable")
expect_refusal(WRONG_DIVIDE "divide must be callable")
expect_refusal(WRONG_COMBINE "combine must be callable")
expect_refusal(TAKING_SHARED_ITEMS "others may read this stream too")
expect_refusal(UNSENDABLE_SHARED "a shared value must be sendable")
expect_refusal(BODY_LACKS_PARAMETER "needs a parameter for each fetch and store")
expect_refusal(BODY_RETURNS "a body returns nothing to")

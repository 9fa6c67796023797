# Each example must print just what it is meant to, on three ranks. No warning may come with it.
function(expect_output example)
  list(JOIN ARGN "\n" lines)
  tagflow_add_test(example-${example} ENVIRONMENT TAGFLOW_WORKERS=1
                   COMMAND ${TAGFLOW_MPIRUN} -np 3 $<TARGET_FILE:example-${example}>)
  string(REPLACE "." "\\." pattern "^${lines}\n$")
  set_tests_properties(example-${example} PROPERTIES PASS_REGULAR_EXPRESSION ${pattern})
endfunction()

expect_output(
  binarize
  ........ "##......" "##......" ........
  ........ "..##...." "..##...." ........
  ........ "....##.." "....##.." ........)
expect_output(c_host "0 0 0" "2 4 6 8 8 8" "6 4 2 0 0 0")
expect_output(gain_control 8 8 12 8 10 8)
expect_output(new_skeleton 6a1b abc)
# Which pictures pair up depends on the wall's clock, and is tested in virtual time.
expect_output(stitch "((L[0-5]|--) (R[0145]|--)\n)*(L[0-5]|--) (R[0145]|--)")
if(TARGET example-device_chain)
  expect_output(device_chain "200 200" "600 1200")
endif()
if(TARGET example-opencv_mat)
  expect_output(opencv_mat 10000 20000 30000 40000)
endif()

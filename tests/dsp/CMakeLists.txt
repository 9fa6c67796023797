tagflow_add_suite(
  dsp
  SOURCES cutting_test.cpp expected_test.cpp predictor_test.cpp signal_test.cpp transform_test.cpp
  LIBRARIES tagflow_dsp_graphs tagflow_dsp_loops)
tagflow_add_public_data_test(dsp)

if(TARGET tagflow::media)
  target_sources(test-dsp PRIVATE photograph_test.cpp)
  target_link_libraries(test-dsp PRIVATE tagflow::media)
else()
  tagflow_skip("the tests of the predictor on photographs" tagflow::media)
endif()

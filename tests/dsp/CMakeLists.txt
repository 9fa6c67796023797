tagflow_add_suite(
  dsp
  SOURCES expected_test.cpp
  LIBRARIES tagflow_dsp_graphs tagflow_dsp_loops)
tagflow_add_public_data_test(dsp)

if(NOT TARGET tagflow_numbers OR NOT TARGET tagflow_dsp_graphs)
  tagflow_skip(tagflow-dsp "tagflow::media, CLI11 and libsndfile")
  return()
endif()

tagflow_add_app(tagflow-dsp arguments.cpp commands.cpp main.cpp plane_run.cpp signal_run.cpp)
target_link_libraries(tagflow-dsp PRIVATE tagflow_dsp_graphs tagflow_numbers fmt::fmt)

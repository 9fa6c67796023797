# The page's sources become string literals. Editing or adding one configures the build again.
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/page page/*.css
     page/*.html page/*.js)
set(page_sources "")
foreach(name IN LISTS page_files)
  file(READ page/${name} text)
  string(APPEND page_sources "{\"${name}\", R\"page_source(${text})page_source\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
endforeach()
file(CONFIGURE OUTPUT page_sources.inc CONTENT "@page_sources@" @ONLY)

add_library(
  tagflow_trace_view STATIC
  graphviz.cpp
  lanes.cpp
  layout.cpp
  markup.cpp
  page.cpp
  page_facts.cpp
  page_tables.cpp
  still.cpp
  still_graph.cpp
  still_timeline.cpp)
tagflow_set_compile_options(tagflow_trace_view)
target_include_directories(tagflow_trace_view PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tagflow_trace_view PUBLIC tagflow_trace_tools PRIVATE Boost::headers
                                                                            cereal::cereal)

# Most of a source's compile time goes to its headers, so sources are compiled several at a time.
# Only those of one folder go together, as in tools/lint, so only their private names must differ.

set(tagflow_sources_a_unit 8)

function(tagflow_group_sources target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # What has an absolute path is generated, and has a user's names.
    if(IS_ABSOLUTE ${source})
      continue()
    endif()
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in_${folder}" folder)
    list(LENGTH sources_${folder} earlier)
    list(APPEND sources_${folder} ${source})
    math(EXPR unit "${earlier} / ${tagflow_sources_a_unit}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${unit})
  endforeach()
endfunction()

function(tagflow_build_in_units target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TAGFLOW_UNITY_BUILD}
                                             UNITY_BUILD_MODE GROUP)
  # A unit names its sources by absolute paths. That must not show in __FILE__, or no other checkout
  # could use a cached object; and g++ must not take those sources for headers.
  target_compile_options(${target} PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
                                           $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  # The target may yet get more sources.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL tagflow_group_sources ${target})")
endfunction()

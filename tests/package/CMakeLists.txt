# Each test uses Tagflow from outside the checkout, as a user would.
# conda.sh and fresh_debian.sh take too long for CTest, and are run by hand.

# tagflow_add_package_test(<name>) has CTest run <name>_test.sh with this build's tools and flags.
function(tagflow_add_package_test name)
  string(REPLACE "_" "-" test package-${name})
  tagflow_add_test(
    ${test}
    ENVIRONMENT "CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
                "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
                "CXX=${CMAKE_CXX_COMPILER}"
                "CXXFLAGS=${CMAKE_CXX_FLAGS}"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${PROJECT_BINARY_DIR}
            ${CMAKE_INSTALL_LIBDIR} ${TAGFLOW_MPIRUN})
endfunction()

tagflow_add_package_test(find_package)
tagflow_add_package_test(pkg_config)

if(TARGET tagflow::kernel_language)
  tagflow_add_package_test(kernel_language)
endif()

if(TARGET tagflow-mjpeg)
  tagflow_add_package_test(programs)
  tagflow_add_package_test(debian)
  set_tests_properties(package-debian PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(TARGET tagflow::opencl)
  tagflow_add_package_test(opencl)
endif()

# This one compiles the core again.
tagflow_add_package_test(fetch_content)
set_tests_properties(package-fetch-content PROPERTIES LABELS slow)

if(TARGET tagflow::media)
  tagflow_add_package_test(media)

  # The test compiles its program itself. This target only gives clang-tidy the flags.
  add_library(tagflow_copy_video OBJECT EXCLUDE_FROM_ALL copy_video.cpp)
  tagflow_set_compile_options(tagflow_copy_video)
  target_link_libraries(tagflow_copy_video PRIVATE tagflow::media)
endif()

if(NOT TARGET tagflow::opencl)
  return()
endif()

tagflow_add_program(
  test-opencl
  ../conformance/main.cpp
  bodies_test.cpp
  checkpoint_test.cpp
  copies_test.cpp
  driver_calls.cpp
  file_test.cpp
  meta_pipeline_test.cpp
  model_test.cpp
  parts_test.cpp
  refusal_test.cpp)
# It depends on the order of its includes.
set_source_files_properties(checkpoint_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test-opencl PRIVATE .. ${PROJECT_SOURCE_DIR}/skeletons/opencl/src)
target_compile_definitions(test-opencl PRIVATE TAGFLOW_CHECKOUT="${PROJECT_SOURCE_DIR}")
find_package(OpenCL REQUIRED)
target_link_libraries(test-opencl PRIVATE doctest::doctest OpenCL::OpenCL tagflow::opencl
                                          tagflow_internals)
# The library's calls of the driver pass through driver_calls.cpp, which counts them.
foreach(call BuildProgram EnqueueCopyBuffer EnqueueMapBuffer EnqueueNDRangeKernel EnqueueReadBuffer
             EnqueueWriteBuffer CreateBuffer)
  target_link_options(test-opencl PRIVATE LINKER:--wrap=cl${call})
endforeach()

set(suite $<TARGET_FILE:test-opencl>)
set(without_platform env OCL_ICD_VENDORS=/nonexistent ${suite})
tagflow_add_test(opencl-sequential ENVIRONMENT TAGFLOW_SEQUENTIAL=1 COMMAND ${suite})
tagflow_add_test(opencl-simulated ENVIRONMENT TAGFLOW_TEST_SIMULATE=1 COMMAND ${suite})
tagflow_add_test(opencl-1-worker ENVIRONMENT TAGFLOW_WORKERS=1 COMMAND ${suite})
tagflow_add_test(opencl-8-workers-traced ENVIRONMENT TAGFLOW_WORKERS=8 TAGFLOW_TRACE=/dev/null
                 COMMAND ${suite})
tagflow_add_test(opencl-2-ranks COMMAND ${TAGFLOW_MPIRUN} -np 2 ${suite})
tagflow_add_test(opencl-2-ranks-window-1 ENVIRONMENT TAGFLOW_WINDOW=1
                 COMMAND ${TAGFLOW_MPIRUN} -np 2 ${suite})
tagflow_add_test(opencl-device-on-rank-0
                 COMMAND ${TAGFLOW_MPIRUN} -np 1 ${suite} : -np 1 ${without_platform})
tagflow_add_test(opencl-device-on-rank-1
                 COMMAND ${TAGFLOW_MPIRUN} -np 1 ${without_platform} : -np 1 ${suite})
tagflow_add_test(opencl-devices-on-ranks-1-and-2
                 COMMAND ${TAGFLOW_MPIRUN} -np 1 ${without_platform} : -np 2 ${suite})

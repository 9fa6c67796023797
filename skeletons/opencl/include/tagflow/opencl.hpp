#pragma once

// Flow-models: OpenCL kernels as nodes of a graph. Link tagflow::opencl.

#include <tagflow/skeletons/modules/opencl.hpp>
#include <tagflow/skeletons/opencl/any_array.hpp>
#include <tagflow/skeletons/opencl/cpu_launch.hpp>
#include <tagflow/skeletons/opencl/device_array.hpp>
#include <tagflow/skeletons/opencl/device_info.hpp>
#include <tagflow/skeletons/opencl/element.hpp>
#include <tagflow/skeletons/opencl/flow.hpp>
#include <tagflow/skeletons/opencl/flow_model.hpp>
#include <tagflow/skeletons/opencl/meta_pipeline.hpp>
#include <tagflow/skeletons/opencl/shape.hpp>
#include <tagflow/tagflow.hpp>

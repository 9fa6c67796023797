#pragma once

// All of Tagflow's core. <tagflow/mpi.hpp> and <tagflow/media.hpp> are included separately.

#include <tagflow/graph/buffer.hpp>
#include <tagflow/graph/byte_size.hpp>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/firing.hpp>
#include <tagflow/graph/sendable.hpp>
#include <tagflow/graph/tag.hpp>
#include <tagflow/interpreter/read.hpp>
#include <tagflow/interpreter/run_main.hpp>
#include <tagflow/interpreter/runtime.hpp>
#include <tagflow/skeletons/modules/call.hpp>
#include <tagflow/skeletons/modules/shared.hpp>
#include <tagflow/skeletons/stream/branch.hpp>
#include <tagflow/skeletons/stream/collect.hpp>
#include <tagflow/skeletons/stream/data_farm.hpp>
#include <tagflow/skeletons/stream/factory.hpp>
#include <tagflow/skeletons/stream/farm.hpp>
#include <tagflow/skeletons/stream/filter.hpp>
#include <tagflow/skeletons/stream/flat_map.hpp>
#include <tagflow/skeletons/stream/fold.hpp>
#include <tagflow/skeletons/stream/from.hpp>
#include <tagflow/skeletons/stream/graph_builder.hpp>
#include <tagflow/skeletons/stream/itermem.hpp>
#include <tagflow/skeletons/stream/loop_while.hpp>
#include <tagflow/skeletons/stream/pin.hpp>
#include <tagflow/skeletons/stream/pipeline.hpp>
#include <tagflow/skeletons/stream/scm.hpp>
#include <tagflow/skeletons/stream/sliding.hpp>
#include <tagflow/skeletons/stream/step.hpp>
#include <tagflow/skeletons/stream/task_farm.hpp>
#include <tagflow/skeletons/stream/unordered_farm.hpp>
#include <tagflow/skeletons/stream/zip.hpp>

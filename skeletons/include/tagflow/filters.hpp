#pragma once

// Stream filters with push, pop and peek, with all of tagflow.hpp. See docs/filters.md.

#include <tagflow/skeletons/filters/feedback_loop.hpp>
#include <tagflow/skeletons/filters/files.hpp>
#include <tagflow/skeletons/filters/filter_graph.hpp>
#include <tagflow/skeletons/filters/forwarding.hpp>
#include <tagflow/skeletons/filters/items.hpp>
#include <tagflow/skeletons/filters/lanes.hpp>
#include <tagflow/skeletons/filters/portal.hpp>
#include <tagflow/skeletons/filters/rates.hpp>
#include <tagflow/skeletons/filters/split_join.hpp>
#include <tagflow/skeletons/filters/stream_filter.hpp>
#include <tagflow/skeletons/filters/tapes.hpp>
#include <tagflow/skeletons/modules/filter_module.hpp>
#include <tagflow/tagflow.hpp>

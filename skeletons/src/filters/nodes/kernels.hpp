#pragma once

// The kernels of a filter graph's nodes. A serial segment is one node. A stateless one is four:
//
//     cut ──► deal ──► compute ──► join
//
// `cut` is serial: it keeps what later chunks will peek at, and works out which outputs a chunk
// makes possible. The others are a context, whose parts are blocks of those.

#include <tagflow/graph/kernel.hpp>
#include <tagflow/skeletons/filters/detail/boundary.hpp>

#include <memory>

#include "filters/compiling/segment.hpp"
#include "filters/nodes/fission.hpp"

namespace tagflow::detail::filters {

/// As for `take_bundle`.
using ReadChunk = Chunk (*)(const Value& token);

std::unique_ptr<Kernel> make_serial_kernel(std::shared_ptr<const Segment> segment, ReadChunk read);

std::unique_ptr<Kernel> make_cut_kernel(std::shared_ptr<Fission> fission, ReadChunk read);
std::unique_ptr<Kernel> make_deal_kernel(std::shared_ptr<Fission> fission);
std::unique_ptr<Kernel> make_compute_kernel(std::shared_ptr<Fission> fission);
std::unique_ptr<Kernel> make_join_kernel(std::shared_ptr<Fission> fission);

// From single items to bundles, and from the last bundle to the user's tokens. A fault that has
// reached that fails the run.

std::unique_ptr<Kernel> make_pooling_kernel(const ElementType& type, const ItemBoundary& boundary);
std::unique_ptr<Kernel> make_giving_kernel(const ItemBoundary& boundary);
std::unique_ptr<Kernel> make_giving_kernel(const ChunkBoundary& boundary);

}  // namespace tagflow::detail::filters

#include <tagflow/skeletons/filters/detail/boundary.hpp>
#include <tagflow/skeletons/stream/detail/contexts.hpp>

#include <algorithm>
#include <map>
#include <mutex>
#include <string>
#include <typeindex>
#include <utility>
#include <vector>

#include "filters/nodes/kernels.hpp"
#include "filters/nodes/tokens.hpp"

namespace tagflow::detail::filters {
namespace {

using ElementTypes = std::vector<const ElementType*>;

/// The type of a `Token` that holds items of these types. If one cannot be sent, neither can the
/// token, and it goes by that one's name.
template <class Token>
const ValueType* type_holding(const ElementTypes& elements) {
  const auto local = std::ranges::find(elements, nullptr, &ElementType::save);
  if (local == elements.end()) {
    return &value_type_of<Token>;
  }
  static std::mutex mutex;
  static std::map<std::type_index, ValueType> types;
  const std::scoped_lock lock(mutex);
  const ValueType type{.identity = (*local)->identity, .largest = value_type_of<Token>.largest};
  return &types.try_emplace(*type.identity, type).first->second;
}

/// Adds a chain of nodes, each of which takes what the one before gives.
class Chain {
 public:
  Chain(Graph& graph, const Network& network, const Input& input, ReadChunk read)
      : graph_(graph), next_(input), read_(read), slots_{network.tapes.front()} {
    for (const ElementType* type : network.tapes) {
      register_type(*type);
    }
  }

  Outlet add(Node node, const ValueType* output) {
    node.inputs = {next_};
    node.outputs = {output};
    next_ = {.type = output, .producer = {graph_.add(std::move(node))}, .moves = true};
    return next_.producer;
  }

  const ValueType* bundle_type() const { return type_holding<Bundle>(slots_); }

  void add_segments(const std::vector<Segment>& segments) {
    for (const Segment& segment : segments) {
      ElementTypes involved = std::exchange(slots_, slots_after(segment));
      involved.insert(involved.end(), slots_.begin(), slots_.end());
      const auto own = std::make_shared<const Segment>(segment);
      if (segment.kind == SegmentKind::serial) {
        add({.name = segment.name,
             .kind = NodeKind::serial,
             .kernel = make_serial_kernel(own, read_)},
            bundle_type());
      } else {
        add_stateless(std::make_shared<Fission>(own), involved);
      }
      read_ = nullptr;
    }
  }

 private:
  ElementTypes slots_after(const Segment& segment) const {
    ElementTypes slots;
    for (const std::size_t slot : segment.slots_kept) {
      slots.push_back(slots_[slot]);
    }
    for (const TapeId output : segment.network.outputs) {
      slots.push_back(segment.network.tapes[output]);
    }
    return slots;
  }

  void add_stateless(const std::shared_ptr<Fission>& fission, const ElementTypes& involved) {
    const std::string& name = fission->segment().name;
    add({.name = "cut " + name,
         .kind = NodeKind::serial,
         .kernel = make_cut_kernel(fission, read_),
         .light = true},
        type_holding<Task>(involved));
    add({.name = "deal " + name,
         .kind = NodeKind::scatter,
         .kernel = make_deal_kernel(fission),
         .parts = elements_of<std::vector<Block>>},
        type_holding<Block>(involved));
    add({.name = name, .kernel = make_compute_kernel(fission)}, type_holding<Yield>(involved));
    add({.name = "join " + name,
         .kind = NodeKind::gather,
         .kernel = make_join_kernel(fission),
         .folds = true},
        bundle_type());
  }

  Graph& graph_;
  Input next_;
  ReadChunk read_;
  ElementTypes slots_;
};

}  // namespace

Outlet add_filter_nodes(Graph& graph, const Network& network, const ItemBoundary& boundary) {
  const std::vector<Segment> segments = compile(network);
  Chain chain(graph, network, boundary.input, nullptr);
  chain.add({.name = "filter input",
             .kind = NodeKind::serial,
             .kernel = make_pooling_kernel(*network.tapes.front(), boundary),
             .numbering = Numbering::expanded,
             .light = true,
             .pools = true},
            chain.bundle_type());
  chain.add_segments(segments);
  return chain.add({.name = "filter output",
                    .kind = NodeKind::serial,
                    .kernel = make_giving_kernel(boundary),
                    .numbering = Numbering::expanded,
                    .light = true},
                   boundary.output);
}

Outlet add_filter_nodes(Graph& graph, const Network& network, const ChunkBoundary& boundary) {
  const std::vector<Segment> segments = compile(network);
  Chain chain(graph, network, boundary.input, boundary.read);
  chain.add_segments(segments);
  return chain.add({.name = "filter output",
                    .kind = NodeKind::serial,
                    .kernel = make_giving_kernel(boundary),
                    .light = true},
                   boundary.output);
}

}  // namespace tagflow::detail::filters

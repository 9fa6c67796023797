#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "validation/passes.hpp"

namespace tagflow::detail {
namespace {

/// The heads that a stream's ages derive from.
struct Descent {
  /// Its age N is their age N.
  std::set<NodeId> alike;
  /// Its ages were numbered anew after theirs.
  std::set<NodeId> renumbered;
};

class StreamLinker {
 public:
  StreamLinker(const Graph& graph, Structure& structure)
      : graph_(graph),
        links_(structure.nodes),
        streams_(structure.streams),
        systems_(structure.systems) {}

  void link(NodeId id) {
    const Node& node = graph_[id];
    if (node.system == id) {
      link_system(*std::ranges::find(systems_, id, &SystemLinks::first));
    }
    if (is_in_system(node)) {
      return;
    }
    NodeLinks& links = links_[id];
    const auto new_stream = static_cast<StreamId>(streams_.size());
    links.input_stream = is_source(node) ? new_stream : stream_of(node.inputs.front());
    links.output_stream = is_head(node) ? new_stream : links.input_stream;
    for (std::uint32_t input = 0; input < node.inputs.size(); ++input) {
      link_input({id, input});
    }
    if (is_head(node)) {
      add_stream(id, node.inputs, node.numbering);
    }
  }

 private:
  StreamId stream_of(const Input& input) const { return links_[input.producer.node].output_stream; }

  void link_system(SystemLinks& system) {
    system.stream = static_cast<StreamId>(streams_.size());
    for (NodeId node = system.first; node < system.end; ++node) {
      links_[node].input_stream = system.stream;
      links_[node].output_stream = system.stream;
    }
    std::span<const Input> inputs;
    if (const Port port{system.inlet}; port.node != no_node) {
      inputs = std::span(graph_[port.node].inputs).first(1);
      streams_[stream_of(graph_[port])].readers.push_back(port);
      link_previous_serials(port);
    }
    // The head is the node that hears how far the stream has been read.
    const NodeId head = system.outlet != no_node ? system.outlet : system.first;
    add_stream(head, inputs, Numbering::expanded);
  }

  void link_input(Port port) {
    const Node& node = graph_[port.node];
    const Input& input = graph_[port];
    if (input.lags) {
      links_[port.node].previous_serials.push_back(0);
      return;
    }
    if (node.numbering != Numbering::zipped && stream_of(input) != links_[port.node].input_stream) {
      refuse(node, "joins inputs from different streams, whose tags never match");
    }
    if (is_reader(node)) {
      streams_[stream_of(input)].readers.push_back(port);
    }
    if (node.kind == NodeKind::serial) {
      link_previous_serials(port);
    } else {
      serials_before_[port.node].merge(serials_before(input.producer.node));
    }
  }

  void link_previous_serials(Port port) {
    const std::set<NodeId> previous = serials_before(graph_[port].producer.node);
    links_[port.node].previous_serials.push_back(previous.size());
    for (const NodeId serial : previous) {
      links_[serial].next_serials.push_back(port);
    }
  }

  std::set<NodeId> serials_before(NodeId producer) const {
    const bool is_serial =
        graph_[producer].kind == NodeKind::serial || is_in_system(graph_[producer]);
    return is_serial ? std::set{producer} : serials_before_[producer];
  }

  void add_stream(NodeId head, std::span<const Input> inputs, Numbering numbering) {
    StreamLinks stream{.head = head};
    Descent descent{.alike = {head}, .renumbered = {}};
    for (const Input& input : inputs) {
      const Descent& parent = descents_[stream_of(input)];
      auto& heirs = numbering == Numbering::zipped ? descent.alike : descent.renumbered;
      heirs.insert(parent.alike.begin(), parent.alike.end());
      descent.renumbered.insert(parent.renumbered.begin(), parent.renumbered.end());
      const std::size_t own = numbering == Numbering::zipped ? 0 : 1;
      stream.renumberings =
          std::max(stream.renumberings, streams_[stream_of(input)].renumberings + own);
    }
    for (const NodeId origin : descent.alike) {
      if (descent.renumbered.contains(origin)) {
        refuse(graph_[head],
               fmt::format("zips the stream of \"{}\" with a renumbering of itself; one side "
                           "could run ahead of the other without bound",
                           graph_[origin].name));
      }
    }
    streams_.push_back(std::move(stream));
    descents_.push_back(std::move(descent));
  }

  const Graph& graph_;
  std::vector<NodeLinks>& links_;
  std::vector<StreamLinks>& streams_;
  std::vector<SystemLinks>& systems_;
  std::vector<Descent> descents_;
  /// For each concurrent node, the serial nodes that feed it with no other in between.
  std::vector<std::set<NodeId>> serials_before_{graph_.size()};
};

}  // namespace

void link_streams(const Graph& graph, Structure& structure) {
  StreamLinker linker(graph, structure);
  for (const NodeId node : structure.order) {
    linker.link(node);
  }
}

}  // namespace tagflow::detail

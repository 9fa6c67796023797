#include <doctest/doctest.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/placement.hpp>

#include <optional>
#include <vector>

#include "support/graphs.hpp"

using namespace tagflow::detail;
using namespace tagflow::testing;
using Ranks = std::vector<std::optional<tagflow::Rank>>;

namespace {

constexpr std::optional<tagflow::Rank> home;

struct Link {
  NodeKind kind = NodeKind::serial;
  bool takes_pointer = false;
  std::optional<Place> pin{};
  bool light = false;
};

Graph chain(const std::vector<Link>& links) {
  Graph graph;
  NodeId last = graph.add(counting_source());
  for (const Link& link : links) {
    Node node = number_node("step", link.kind, {last});
    node.pin = link.pin;
    node.light = link.light;
    if (link.takes_pointer) {
      node.inputs.front().type = &value_type_of<int*>;
    }
    last = graph.add(std::move(node));
  }
  graph.add(number_sink(last));
  return graph;
}

/// Ranks 0 and 1 are on a host each, and the others share a third.
Placement place_on(const Graph& graph, std::size_t ranks, bool sequential) {
  std::vector<std::string> hosts{"a.example.org", "b"};
  hosts.resize(ranks, "c");
  // A chain has no scopes, so its structure is little more than its order.
  const Structure structure{.nodes = std::vector<NodeLinks>(graph.size()),
                            .streams = {},
                            .order = {graph.ids().begin(), graph.ids().end()}};
  return place(graph, structure, hosts, sequential);
}

}  // namespace

TEST_CASE("serial stages are spread in blocks, and concurrent ones follow their age") {
  const Graph graph = chain({{}, {}, {.kind = NodeKind::apply}, {}, {}});
  CHECK(place_on(graph, 2, false).ranks == Ranks{0, 0, 0, home, 1, 1, 0});
  CHECK(place_on(graph, 4, false).ranks == Ranks{0, 0, 1, home, 2, 3, 0});
  CHECK(place_on(graph, 4, true).ranks == Ranks(7, 0));
}

TEST_CASE("an unsendable type keeps its edges on one rank, with one warning") {
  const Graph graph = chain({{.kind = NodeKind::apply, .takes_pointer = true},
                             {.kind = NodeKind::apply},
                             {.takes_pointer = true},
                             {.kind = NodeKind::apply}});
  const Placement placement = place_on(graph, 2, false);
  CHECK(placement.ranks == Ranks{0, 0, 0, 0, home, 0});
  REQUIRE(placement.warnings.size() == 1);
  CHECK(placement.warnings.front().starts_with("int* cannot cross ranks"));
  CHECK(place_on(graph, 1, false).warnings.empty());
}

TEST_CASE("an unsendable type inside a farm costs nothing") {
  const Graph graph =
      chain({{.kind = NodeKind::apply}, {.kind = NodeKind::apply, .takes_pointer = true}});
  const Placement placement = place_on(graph, 2, false);
  CHECK(placement.ranks == Ranks{0, home, home, 0});
  CHECK(placement.warnings.empty());
}

TEST_CASE("an unsendable type against a pin is an error") {
  CHECK_THROWS_WITH_AS(place_on(chain({{.takes_pointer = true, .pin = 1}}), 2, false),
                       doctest::Contains("int* cannot cross ranks"), tagflow::Error);
}

TEST_CASE("a pin to a missing rank is an error, except in a sequential run") {
  const Graph graph = chain({{.pin = 2}});
  CHECK(place_on(graph, 3, false).ranks == Ranks{0, 2, 0});
  CHECK_THROWS_WITH_AS(place_on(graph, 2, false), doctest::Contains("pinned to rank 2"),
                       tagflow::Error);
  CHECK(place_on(graph, 2, true).ranks == Ranks{0, 0, 0});
}

TEST_CASE("a pin to a host means its first rank, with or without the domain") {
  const Graph graph = chain({{.pin = "c"}, {.pin = "a"}, {.pin = "b.example.org"}});
  CHECK(place_on(graph, 4, false).ranks == Ranks{0, 2, 0, 1, 0});
  CHECK_THROWS_WITH(place_on(graph, 2, false),
                    R"(node "step" is pinned to host "c", but the ranks are on a.example.org, b)");
}

TEST_CASE("a pinned concurrent node leaves its neighbours free") {
  const Graph graph = chain({{.kind = NodeKind::apply}, {.kind = NodeKind::apply, .pin = 1}});
  CHECK(place_on(graph, 2, false).ranks == Ranks{0, home, 1, 0});
}

TEST_CASE("a light node takes no rank of its own, and stays with the serial node before it") {
  const Graph graph = chain({{}, {}, {.kind = NodeKind::apply}, {.light = true}});
  CHECK(place_on(graph, 2, false).ranks == Ranks{0, 0, 1, home, 1, 0});
}

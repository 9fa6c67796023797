#include <doctest/doctest.h>
#include <tagflow/graph/dot.hpp>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/structure.hpp>

#include <set>
#include <string>

#include "support/graphs.hpp"

using namespace tagflow::detail;
using namespace tagflow::testing;
using doctest::Contains;

namespace {

/// A source, one node and a sink.
Graph chain_through(Node middle) {
  Graph graph;
  graph.add(counting_source());
  graph.add(number_sink(graph.add(std::move(middle))));
  return graph;
}

void check_refused(const Graph& graph, const char* message) {
  CHECK_THROWS_WITH_AS(validate(graph), Contains(message), tagflow::Error);
}

}  // namespace

TEST_CASE("an unconnected input is named, until it is connected") {
  Graph graph = chain_through(number_node("add", NodeKind::apply, {0, no_node}));
  check_refused(graph, R"(node "add" has nothing connected to input 1)");
  graph.connect({0}, {.node = 1, .input = 1});
  CHECK(validate(graph).nodes[0].consumers[0].size() == 2);
}

TEST_CASE("an unconnected output is named") {
  Graph graph;
  graph.add(counting_source());
  check_refused(graph, R"(node "count" has nothing connected to its output)");
}

TEST_CASE("a graph in which nothing can fire first is refused") {
  check_refused(Graph(), "nothing can fire first");
  check_refused(chain_through(number_node("loop", NodeKind::apply, {0, 1})),
                R"(node "loop" waits on a cycle in which nothing can fire first)");
}

TEST_CASE("an edge must have the same type at both ends") {
  Node node = number_node("halve", NodeKind::apply, {0});
  node.inputs.front().type = &value_type_of<double>;
  check_refused(chain_through(std::move(node)),
                R"(takes double at input 0, but "count" gives long)");
}

TEST_CASE("scatters and gathers must pair up, with no serial node between them") {
  check_refused(chain_through(number_node("merge", NodeKind::gather, {0})), "no scatter made");
  check_refused(chain_through(number_node("split", NodeKind::scatter, {0})),
                R"(node "sink" is serial, but lies inside a context)");

  Graph graph;
  const NodeId split =
      graph.add(number_node("split", NodeKind::scatter, {graph.add(counting_source())}));
  graph.add(number_sink(graph.add(number_node("merge", NodeKind::gather, {split}))));
  CHECK(validate(graph).nodes[split].partner == 2);
  graph.add(number_sink(graph.add(number_node("merge", NodeKind::gather, {split}))));
  check_refused(graph, "is closed by two nodes");
}

TEST_CASE("a join of two streams is refused") {
  Graph graph;
  const NodeId left = graph.add(counting_source());
  const NodeId right = graph.add(counting_source());
  graph.add(number_sink(graph.add(number_node("add", NodeKind::apply, {left, right}))));
  check_refused(graph, "whose tags never match");
}

TEST_CASE("the sides of a choice meet only at its merge, and a cycle needs a choice") {
  const auto with_sides_into = [](NodeKind kind) {
    Graph graph;
    Node choice = number_node("choose", NodeKind::choice, {graph.add(counting_source())});
    choice.outputs.push_back(choice.outputs.front());
    const NodeId fork = graph.add(std::move(choice));
    const NodeId join = graph.add(number_node("join", kind, {fork, fork}));
    graph.connect({fork, 1}, {join, 1});
    graph.add(number_sink(join));
    return graph;
  };
  CHECK(validate(with_sides_into(NodeKind::merge)).nodes[1].partner == 2);
  check_refused(with_sides_into(NodeKind::apply), "joins inputs from different contexts");
  check_refused(chain_through(number_node("join", NodeKind::merge, {0, 0})), "the two sides");
  check_refused(chain_through(number_node("again", NodeKind::retag, {0})), "would never end");
}

TEST_CASE("no two nodes get the same name") {
  Graph graph;
  std::set<std::string> names;
  for (const char* name : {"a", "a#2", "a", "a", "a#3"}) {
    names.insert(graph[graph.add(number_node(name, NodeKind::apply, {}))].name);
  }
  CHECK(names == std::set<std::string>{"a", "a#2", "a#3", "a#4", "a#3#2"});
}

TEST_CASE("the fingerprint tells graphs apart by name, kind, edge, type and pin") {
  const auto plain = [] { return number_node("step", NodeKind::apply, {0}); };
  Node pinned = plain();
  pinned.pin = 1;
  Node retyped = plain();
  retyped.inputs.front().type = &value_type_of<int>;
  const std::set<std::uint64_t> fingerprints{
      fingerprint(chain_through(plain())),
      fingerprint(chain_through(number_node("other", NodeKind::apply, {0}))),
      fingerprint(chain_through(number_node("step", NodeKind::serial, {0}))),
      fingerprint(chain_through(number_node("step", NodeKind::apply, {0, 0}))),
      fingerprint(chain_through(std::move(retyped))),
      fingerprint(chain_through(std::move(pinned)))};
  CHECK(fingerprints.size() == 6);
  CHECK(fingerprints.contains(fingerprint(chain_through(plain()))));
}

TEST_CASE("DOT shows nodes, ranks and edge types, and a name stays text") {
  const Graph graph = chain_through(number_node("a\"]; b\\N&lt;\n", NodeKind::apply, {0}));
  const Structure structure = validate(graph);
  const std::vector<std::string> hosts(2);
  CHECK(to_dot(graph, structure, place(graph, structure, hosts, false)) == R"(digraph tagflow {
  n0 [shape=box, label="count\nserial, rank 0"];
  n1 [shape=ellipse, label="a\"]; b\\N&amp;lt; \napply, any rank"];
  n0 -> n1 [label=" long"];
  n2 [shape=box, label="sink\nserial, rank 0"];
  n1 -> n2 [label=" long"];
}
)");
}

#include "runtime/places.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <tagflow/graph/error.hpp>

#include <utility>

#include "environment.hpp"

namespace tagflow::detail {

Places parse_places(std::string_view text) {
  std::vector<std::string> entries;
  boost::split(entries, text, [](char letter) { return letter == ','; });
  Places places;
  for (const std::string& entry : entries) {
    if (boost::trim_copy(entry).empty()) {
      continue;
    }
    const std::size_t equals = entry.rfind('=');
    const std::string node = boost::trim_copy(entry.substr(0, equals));
    const std::string place = boost::trim_copy(entry.substr(equals + 1));
    if (equals == std::string::npos || node.empty() || place.empty()) {
      throw UsageError(fmt::format(
          "TAGFLOW_PLACE must be a list such as camera=hostA,encode=1, but holds \"{}\"", entry));
    }
    const std::optional<int> rank = parse_integer(place);
    if (!places.emplace(node, rank ? Place(*rank) : Place(place)).second) {
      throw UsageError(fmt::format("TAGFLOW_PLACE names \"{}\" twice", node));
    }
  }
  return places;
}

std::vector<std::string> pin_nodes(Graph& graph, Places places) {
  for (const NodeId node : graph.ids()) {
    if (auto entry = places.extract(graph[node].name)) {
      graph.pin(node, std::move(entry.mapped()));
    }
  }
  std::vector<std::string> missing;
  for (const auto& [name, place] : places) {
    missing.push_back(name);
  }
  return missing;
}

}  // namespace tagflow::detail

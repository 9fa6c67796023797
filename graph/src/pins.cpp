#include "pins.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace tagflow::detail {
namespace {

/// A name with its domain and one without mean the same host.
bool is_same_host(const std::string& left, const std::string& right) {
  return left == right || left.starts_with(right + '.') || right.starts_with(left + '.');
}

}  // namespace

std::optional<Rank> find_rank(const Place& place, std::span<const std::string> hosts) {
  if (const Rank* rank = std::get_if<Rank>(&place)) {
    return *rank >= 0 && *rank < std::ssize(hosts) ? std::optional(*rank) : std::nullopt;
  }
  const auto found = std::ranges::find_if(hosts, [&place](const std::string& host) {
    return is_same_host(host, std::get<std::string>(place));
  });
  return found != hosts.end() ? std::optional(static_cast<Rank>(found - hosts.begin()))
                              : std::nullopt;
}

void refuse_pin(const std::string& node, const Place& place, std::span<const std::string> hosts) {
  std::string problem;
  if (const Rank* rank = std::get_if<Rank>(&place)) {
    problem = fmt::format("is pinned to rank {}, but the last rank is {}", *rank, hosts.size() - 1);
  } else {
    problem = fmt::format("is pinned to host \"{}\", but the ranks are on {}",
                          std::get<std::string>(place),
                          fmt::join(std::set(hosts.begin(), hosts.end()), ", "));
  }
  throw Error(fmt::format("node \"{}\" {}", node, problem), {.node = node, .reason = problem});
}

void check_pin_is_fit(const Node& node, Rank rank) {
  if (const auto found = node.unfit.find(rank); found != node.unfit.end()) {
    throw Error(fmt::format("node \"{}\" is pinned to rank {}, but cannot run there: {}", node.name,
                            rank, found->second),
                {.node = node.name, .rank = rank, .reason = found->second});
  }
}

}  // namespace tagflow::detail

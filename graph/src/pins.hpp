#pragma once

#include <tagflow/graph/node.hpp>

#include <optional>
#include <span>
#include <string>

namespace tagflow::detail {

/// The rank that `place` names: for a host, the first one on it. `hosts` are listed by rank.
std::optional<Rank> find_rank(const Place& place, std::span<const std::string> hosts);

/// Throws the Error for a node whose pin names no rank.
[[noreturn]] void refuse_pin(const std::string& node, const Place& place,
                             std::span<const std::string> hosts);

/// Throws Error if `node` is pinned to a `rank` that is unfit for it.
void check_pin_is_fit(const Node& node, Rank rank);

}  // namespace tagflow::detail

#pragma once

// What a FilterGraph holds, and how one is made of others. These throw Error on a rate or a weight
// that makes no sense.

#include <tagflow/skeletons/filters/detail/filter_code.hpp>
#include <tagflow/skeletons/filters/detail/raw_items.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tagflow::detail::filters {

struct Network;

using Description = std::shared_ptr<const Network>;

/// One for each branch, or one for all.
using Weights = std::vector<std::int64_t>;

Description describe_filter(std::string name, const Rates& rates, FilterCode code,
                            const ElementType& input, const ElementType& output);

/// Gives `first`, and then its input.
Description describe_delay(RawItems first);

Description describe_pipeline(const Description& first, const Description& second);

// With no weights to `split` by, these duplicate.

Description describe_split_join(const std::string& name, const std::optional<Weights>& split,
                                const std::vector<Description>& branches, const Weights& join);

Description describe_feedback_loop(const std::string& name, const Weights& join,
                                   const Description& body, const std::optional<Weights>& split,
                                   const Description& way_back, RawItems initial_tokens);

}  // namespace tagflow::detail::filters

// How a filter's rates become an actor.

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/filters/detail/description.hpp>

#include <algorithm>
#include <string_view>
#include <utility>

#include "filters/compiling/network.hpp"

namespace tagflow::detail::filters {
namespace {

class RateReader {
 public:
  explicit RateReader(const std::string& filter) : filter_(filter) {}

  [[noreturn]] void refuse(std::string_view reason) const {
    throw Error(fmt::format("filter \"{}\" {}", filter_, reason));
  }

  Count fixed(Rate rate, std::string_view kind, std::int64_t least) const {
    const std::optional<std::int64_t> items = rate.items();
    if (!items) {
      refuse(fmt::format("cannot have a dynamic {} rate", kind));
    }
    if (*items < least || std::cmp_greater(*items, most_items)) {
      refuse(fmt::format("has {} as its {} rate, which must be from {} to {}", *items, kind, least,
                         most_items));
    }
    return static_cast<Count>(*items);
  }

  std::optional<Count> fixed_or_dynamic(Rate rate, std::string_view kind) const {
    return rate.items() ? std::optional(fixed(rate, kind, 1)) : std::nullopt;
  }

  Count window(Rate peek, std::string_view kind, Count pop) const {
    const Count items = fixed(peek, kind, 0);
    if (items != 0 && items < pop) {
      refuse(fmt::format("peeks at {} items but pops {}; the {} rate counts those that it pops too",
                         items, pop, kind));
    }
    return std::max(items, pop);
  }

 private:
  const std::string& filter_;
};

void read_initial_rates(const Rates& rates, const RateReader& reader, Flow& input, Flow& output) {
  const Count pop = reader.fixed(rates.pop, "initial pop", 0);
  const Count push = reader.fixed(rates.push, "initial push", 0);
  input.initial = {.items = pop, .window = reader.window(rates.peek, "initial peek", pop)};
  output.initial = {.items = push, .window = push};
}

void check_code(const FilterCode& code, const Actor& actor, const RateReader& reader) {
  if (code.fire_wide_lanes != nullptr && is_dynamic(actor)) {
    reader.refuse("is a SIMD filter, so its rates cannot be dynamic");
  }
  for (const Sending& sending : code.sendings) {
    if (sending.latency < 0 || std::cmp_greater(sending.latency, most_items)) {
      reader.refuse(fmt::format("sends to \"{}\" with a latency of {}, which must be from 0 to {}",
                                *sending.portal, sending.latency, most_items));
    }
    if (std::ranges::count(code.sendings, sending.portal, &Sending::portal) > 1) {
      reader.refuse(fmt::format("declares twice that it sends to \"{}\"", *sending.portal));
    }
  }
}

}  // namespace

Description describe_filter(std::string name, const Rates& rates, FilterCode code,
                            const ElementType& input, const ElementType& output) {
  Actor actor{.name = name.empty() ? "filter" : std::move(name)};
  const RateReader reader(actor.name);
  Flow taken{.items = reader.fixed_or_dynamic(rates.pop, "pop")};
  taken.window = reader.window(rates.peek, "peek", taken.items.value_or(0));
  Flow given{.items = reader.fixed_or_dynamic(rates.push, "push")};
  given.window = given.items.value_or(0);
  if (code.initial_rates) {
    read_initial_rates(*code.initial_rates, reader, taken, given);
  }
  actor.inputs = {{0, taken}};
  actor.outputs = {{1, given}};
  if (is_dynamic(taken) && !input.is_copyable) {
    reader.refuse(
        "cannot have a dynamic pop rate, since it could not put back items that only move");
  }
  check_code(code, actor, reader);
  actor.code = std::make_shared<const FilterCode>(std::move(code));
  return std::make_shared<const Network>(Network{
      .actors = {std::move(actor)}, .tapes = {&input, &output}, .inputs = {0}, .outputs = {1}});
}

}  // namespace tagflow::detail::filters

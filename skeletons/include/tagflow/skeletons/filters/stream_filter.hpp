#pragma once

// A filter is a function `work(InputTape<In>&, OutputTape<Out>&)` and the rates that each of its
// firings keeps to. Clauses may follow: `initially`, `sends` and `on_message`. All three kinds
// throw Error on rates that make no sense.

#include <tagflow/skeletons/filters/filter_graph.hpp>
#include <tagflow/skeletons/filters/lanes.hpp>
#include <tagflow/skeletons/filters/portal.hpp>
#include <tagflow/skeletons/filters/rates.hpp>
#include <tagflow/skeletons/filters/tapes.hpp>
#include <tagflow/skeletons/stream/detail/persistence.hpp>

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

namespace tagflow {

namespace detail::filters {

template <class Function, class In, class Out, class... State>
concept TakesTapes = std::invocable<Function&, State&..., InputTape<In>&, OutputTape<Out>&>;

template <class In, class Out, class Work>
[[gnu::flatten]] void fire_filter(void* work, Burst& burst) {
  TapeAccess::fire<In, Out>(*static_cast<Work*>(work), burst);
}

/// Whatever is inlined here is compiled for AVX2, whichever flags the program is built with.
template <class In, class Out, class Work>
#ifdef __x86_64__
[[gnu::target("avx2")]]
#endif
[[gnu::flatten]] void
fire_filter_widely(void* work, Burst& burst) {
  TapeAccess::fire<In, Out>(*static_cast<Work*>(work), burst);
}

template <class Function>
struct InitialClause {
  Rates rates;
  Function function;
};

template <class Message, class Function>
struct MessageClause {
  PortalName portal;
  Function function;
};

template <class Work>
void add_persistence(FilterCode& code) {
  code.persistence = persistence_of<Work>();
  code.identity = [](void* work) { return identity_of(*static_cast<Work*>(work)); };
  code.save = [](void* work, ParcelWriter& writer) {
    save_state(*static_cast<Work*>(work), writer);
  };
  code.restore = [](void* work, ParcelReader& reader) {
    restore_state(*static_cast<Work*>(work), reader);
  };
}

template <class Message>
void add_persistence(Handler& handler) {
  if constexpr (sendable<Message>) {
    handler.save = [](ParcelWriter& writer, const void* message) {
      writer(*static_cast<const Message*>(message));
    };
    handler.load = [](ParcelReader& reader) -> std::shared_ptr<const void> {
      auto message = std::make_shared<Message>();
      reader(*message);
      return message;
    };
  }
}

// Each overload adds a clause to the code of a filter. `Work` is const unless it is stateful.

template <class In, class Out, class Work, class Function>
void add_clause(FilterCode& code, const InitialClause<Function>& clause) {
  constexpr bool is_alone = TakesTapes<const Function, In, Out>;
  static_assert(is_alone || TakesTapes<const Function, In, Out, Work>,
                "tagflow: an initial firing takes the two tapes, or the filter's function object "
                "and the two tapes");
  code.initial_rates = clause.rates;
  code.fire_initial = [function = clause.function](void* work, Burst& burst) {
    if constexpr (is_alone) {
      TapeAccess::fire<In, Out>(function, burst);
    } else if constexpr (TakesTapes<const Function, In, Out, Work>) {
      TapeAccess::fire<In, Out>(
          std::bind_front(std::cref(function), std::ref(*static_cast<Work*>(work))), burst);
    }
  };
}

template <class In, class Out, class Work>
void add_clause(FilterCode& code, const Sending& clause) {
  code.sendings.push_back(clause);
}

template <class In, class Out, class Work, class Message, class Function>
void add_clause(FilterCode& code, const MessageClause<Message, Function>& clause) {
  constexpr bool fits = std::invocable<const Function&, std::remove_const_t<Work>&, const Message&>;
  static_assert(!std::is_const_v<Work>, "tagflow: only a stateful filter can receive messages");
  static_assert(fits, "tagflow: a handler takes the filter's function object and the message");
  if constexpr (fits && !std::is_const_v<Work>) {
    const auto call = [function = clause.function](void* work, const void* message) {
      std::invoke(function, *static_cast<Work*>(work), *static_cast<const Message*>(message));
    };
    code.handlers.push_back({clause.portal, call});
    add_persistence<Message>(code.handlers.back());
  }
}

template <class In, class Out, class Work, class... Clauses>
FilterGraph<In, Out> make_filter(std::string name, const Rates& rates, FilterCode code,
                                 const Clauses&... clauses) {
  (add_clause<In, Out, Work>(code, clauses), ...);
  return FilterGraph<In, Out>(describe_filter(std::move(name), rates, std::move(code),
                                              element_type_of<In>, element_type_of<Out>));
}

}  // namespace detail::filters

namespace filters {

/// A filter whose outputs depend only on the items that it sees. With static rates, its firings are
/// made on all workers of all ranks, in any order, and some more than once, so `work` must be
/// callable as const.
template <FilterItem In, FilterItem Out, std::move_constructible Work, class... Clauses>
FilterGraph<In, Out> stateless_filter(std::string name, const Rates& rates, Work work,
                                      const Clauses&... clauses) {
  using namespace detail::filters;
  static_assert(TakesTapes<const Work, In, Out>,
                "tagflow: a stateless filter's function takes an InputTape and an OutputTape, and "
                "must be callable as const");
  FilterCode code{.function = std::make_shared<Work>(std::move(work))};
  if constexpr (TakesTapes<const Work, In, Out>) {
    code.fire = &fire_filter<In, Out, const Work>;
  }
  return make_filter<In, Out, const Work>(std::move(name), rates, std::move(code), clauses...);
}

/// A filter that fires in order, on one rank. Each run, and each place in a graph, has its own copy
/// of `work`. A checkpoint saves that as it does any serial function.
template <FilterItem In, FilterItem Out, std::copy_constructible Work, class... Clauses>
FilterGraph<In, Out> stateful_filter(std::string name, const Rates& rates, Work work,
                                     const Clauses&... clauses) {
  using namespace detail::filters;
  static_assert(TakesTapes<Work, In, Out>,
                "tagflow: a filter's function takes an InputTape and an OutputTape");
  FilterCode code{.function = std::make_shared<Work>(std::move(work))};
  code.copy = [](const void* original) -> std::shared_ptr<void> {
    return std::make_shared<Work>(*static_cast<const Work*>(original));
  };
  add_persistence<Work>(code);
  if constexpr (TakesTapes<Work, In, Out>) {
    code.fire = &fire_filter<In, Out, Work>;
  }
  return make_filter<In, Out, Work>(std::move(name), rates, std::move(code), clauses...);
}

/// A stateless filter of numbers that makes many firings at once, by vector instructions. `work`
/// takes `(auto& in, auto& out)`, and the items on those tapes are `Lanes` of In and Out.
template <detail::filters::LaneNumber In, detail::filters::LaneNumber Out,
          std::move_constructible Work, class... Clauses>
FilterGraph<In, Out> simd_filter(std::string name, const Rates& rates, Work work,
                                 const Clauses&... clauses) {
  using namespace detail::filters;
  constexpr bool fits = TakesTapes<const Work, Lanes<In, OneLane>, Lanes<Out, OneLane>>;
  static_assert(fits,
                "tagflow: a SIMD filter's function takes (auto& in, auto& out), and must be "
                "callable as const");
  FilterCode code{.function = std::make_shared<Work>(std::move(work))};
  if constexpr (fits) {
    code.fire = &fire_filter<Lanes<In, OneLane>, Lanes<Out, OneLane>, const Work>;
    code.fire_narrow_lanes =
        &fire_filter<Lanes<In, NarrowLanes>, Lanes<Out, NarrowLanes>, const Work>;
    code.fire_wide_lanes =
        &fire_filter_widely<Lanes<In, WideLanes>, Lanes<Out, WideLanes>, const Work>;
  }
  return make_filter<In, Out, const Work>(std::move(name), rates, std::move(code), clauses...);
}

/// Gives a filter a first firing with rates of its own, which cannot be dynamic. `function` takes
/// tapes of plain items. It may take the filter's function object before them, or be a member of
/// it.
template <std::copy_constructible Function>
detail::filters::InitialClause<Function> initially(const Rates& rates, Function function) {
  return {rates, std::move(function)};
}

/// Lets a filter send to `portal`. A message takes effect as of the sender's firing that is
/// `latency` after the one that sends it: downstream, just before the first firing that depends on
/// that one; upstream, just after the last firing that it depends on.
template <class Message>
detail::filters::Sending sends(const Portal<Message>& portal, std::int64_t latency = 0) {
  return {portal.identity(), latency};
}

/// Has a stateful filter call `handle(work, message)` between two firings, for each message to
/// `portal`. It may be a member of `work`.
template <class Message, std::copy_constructible Handle>
detail::filters::MessageClause<Message, Handle> on_message(const Portal<Message>& portal,
                                                           Handle handle) {
  return {portal.identity(), std::move(handle)};
}

}  // namespace filters
}  // namespace tagflow

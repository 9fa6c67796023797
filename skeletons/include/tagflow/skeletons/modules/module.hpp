#pragma once

#include <tagflow/graph/timing.hpp>
#include <tagflow/graph/value_type.hpp>
#include <tagflow/interpreter/hosted_run.hpp>
#include <tagflow/interpreter/runtime.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <type_traits>
#include <utility>
#include <vector>

namespace tagflow {

/// A skeleton that keeps running inside a host program, which gives it items of type In and gets
/// results of type Out. Its state lasts until it is finished. With In as `void` the skeleton has a
/// source of its own, and with Out as `void` a sink.
///
/// Every rank makes it, as it would start a run. Only rank 0 uses it; the others serve until that
/// has finished or dropped it. Any thread may use it, but no kernel. Whatever would go on past a
/// failure throws the run's Error, and past a cancellation CancelledError, except that `pull` just
/// ends. It must not outlive its runtime.
template <class In, class Out>
class Module {
  /// Lets the functions that are not there for `void` be declared.
  template <class T>
  using Item = std::conditional_t<std::is_void_v<T>, detail::AfterSink, T>;

  static constexpr bool takes_items = !std::is_void_v<In>;
  static constexpr bool gives_results = !std::is_void_v<Out>;

 public:
  /// Throws what `Runtime::start` would.
  template <class Body>
  Module(Runtime& runtime, Body skeleton, const std::optional<Group>& group = std::nullopt) {
    detail::Graph graph;
    const auto output = detail::lower<detail::whole_program>(
        detail::as_skeleton(std::move(skeleton)), graph, add_inlet(graph));
    add_outlet(graph, output);
    run_->start(runtime, std::move(graph), group);
  }

  /// Whether this is rank 0.
  bool is_host() const noexcept { return run_->is_host(); }

  /// Returns the result of one item. Throws Error if the skeleton drops that, or if it starts a new
  /// stream, as `flat_map` does. The results of earlier pushes stay for `pull`.
  Item<Out> call(Item<In> item)
    requires(takes_items && gives_results)
  {
    detail::Value token = detail::Value::of(std::move(item));
    detail::Values results = run_->call([&token] { return std::move(token); });
    if (!results.front().has_value()) {
      throw Error("the module has dropped this item, so there is no result; use call_each or pull");
    }
    return results.front().template take<Out>();
  }

  /// Calls it on all the `items` at once, and returns the results that there are. It moves from a
  /// temporary container, and copies from anything else.
  template <std::ranges::input_range Range>
    requires(takes_items && gives_results)
  std::vector<Item<Out>> call_each(Range&& items) {
    auto position = std::ranges::begin(items);
    const auto next = [&] {
      if (position == std::ranges::end(items)) {
        return detail::Value();
      }
      constexpr bool owns = !std::ranges::view<Range> && !std::ranges::borrowed_range<Range>;
      detail::Value token = token_of<owns>(position);
      ++position;
      return token;
    };
    std::vector<Out> results;
    for (detail::Value& result : run_->call(next)) {
      if (result.has_value()) {
        results.push_back(result.take<Out>());
      }
    }
    return results;
  }

  /// Adds an item to the stream, and waits only while the module is full. Results that have not
  /// been pulled fill it, so another thread must pull them.
  void push(Item<In> item)
    requires takes_items
  {
    run_->push(detail::Value::of(std::move(item)), nullptr);
  }

  /// The same for a host with one thread: it calls `consume(result)` for those that are ready.
  template <std::invocable<Item<Out>> Consume>
    requires(takes_items && gives_results)
  void push(Item<In> item, Consume&& consume) {
    run_->push(detail::Value::of(std::move(item)),
               [&consume](detail::Value& result) { std::invoke(consume, result.take<Out>()); });
  }

  /// Moves from `item` and returns true, unless the module is full.
  bool try_push(Item<In>& item)
    requires takes_items
  {
    return run_->try_push([&item] { return detail::Value::of(std::move(item)); });
  }

  /// Waits for the next result. Returns nothing once the stream has ended.
  std::optional<Item<Out>> pull()
    requires gives_results
  {
    return result_of(run_->pull(detail::HostedRun::Deadline::max()));
  }

  /// The next result, if it is ready.
  std::optional<Item<Out>> try_pull()
    requires gives_results
  {
    return result_of(run_->pull(detail::HostedRun::Deadline::min()));
  }

  /// Ends the input, or stops the skeleton's own source, and returns at once. On other ranks than 0
  /// it does nothing.
  void close() { run_->close(); }

  /// Closes, and waits for the end, as `Run::wait` does. All results are kept for `pull`.
  Report finish() { return run_->finish(); }

  /// As `Run::cancel`. Items that were pushed but have not been begun are lost.
  void cancel() { run_->cancel(); }

 private:
  auto add_inlet(detail::Graph& graph) {
    if constexpr (takes_items) {
      return detail::Wire<In>{run_->add_inlet(graph, detail::value_type_of<In>)};
    } else {
      return detail::Wire<detail::BeforeSource>();
    }
  }

  template <class Given>
  void add_outlet(detail::Graph& graph, detail::Wire<Given> output) {
    constexpr bool fits = std::same_as<detail::Bare<Given>, Item<Out>>;
    static_assert(fits || std::same_as<Given, detail::AfterMistake>,
                  "tagflow: a module's second type must be what its skeleton gives, or void after "
                  "a sink");
    if constexpr (fits && gives_results) {
      run_->add_outlet(graph, detail::owned(graph, output).producer);
    }
  }

  template <bool may_move, class Iterator>
  static detail::Value token_of(const Iterator& position) {
    if constexpr (may_move) {
      return detail::Value::of(static_cast<In>(std::ranges::iter_move(position)));
    } else {
      return detail::Value::of(static_cast<In>(*position));
    }
  }

  static std::optional<Item<Out>> result_of(detail::Value token) {
    return token.has_value() ? std::optional<Out>(std::in_place, token.take<Out>()) : std::nullopt;
  }

  /// Dropping it closes the module and waits. If there are results to pull, it cancels first.
  std::unique_ptr<detail::HostedRun> run_ = std::make_unique<detail::HostedRun>();
};

}  // namespace tagflow

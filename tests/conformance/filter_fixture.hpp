#pragma once

#include <tagflow/filters.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "conformance/fixture.hpp"

namespace tagflow::testing {

using namespace filters;

using IntGraph = FilterGraph<int, int>;

/// Pushes the sum of its window, `push` times.
inline IntGraph window_sum(std::string name, int pop, int push, int peek) {
  return simd_filter<int, int>(std::move(name), {.pop = pop, .push = push, .peek = peek},
                               [=](auto& in, auto& out) {
                                 auto sum = in.peek(0);
                                 for (int item = 1; item < peek; ++item) {
                                   sum += in.peek(item);
                                 }
                                 in.skip(pop);
                                 for (int copy = 0; copy < push; ++copy) {
                                   out.push(sum);
                                 }
                               });
}

template <class Function>
IntGraph each_item(std::string name, Function function) {
  return stateless_filter<int, int>(
      std::move(name), {.pop = 1, .push = 1},
      [function](InputTape<int>& in, OutputTape<int>& out) { out.push(function(in.pop())); });
}

inline IntGraph running_total() {
  return stateful_filter<int, int>("total", {.pop = 1, .push = 1},
                                   [total = 0](InputTape<int>& in, OutputTape<int>& out) mutable {
                                     out.push(total += in.pop());
                                   });
}

/// Chunks of the given sizes, over and over. There is one at least.
template <class T>
std::vector<Items<T>> chunks_of(std::vector<T> items, const std::vector<std::size_t>& sizes) {
  const Items<T> whole(std::move(items));
  std::vector<Items<T>> chunks;
  for (std::size_t first = 0; first < whole.size() || chunks.empty();
       first += chunks.back().size()) {
    const std::size_t size = sizes[chunks.size() % sizes.size()];
    chunks.push_back(whole.slice(first, std::min(size, whole.size() - first)));
  }
  return chunks;
}

template <class T>
auto collect_items(std::vector<T>& all) {
  return sink("collect",
              [&all](const Items<T>& items) { all.insert(all.end(), items.begin(), items.end()); });
}

/// What a sink gets, on rank 0, when `graph` is given `items` in chunks.
template <class In, class Out>
std::vector<Out> results_in_chunks(const FilterGraph<In, Out>& graph, std::vector<In> items,
                                   const std::vector<std::size_t>& sizes = {SIZE_MAX}) {
  std::vector<Out> results;
  runtime().run(pipeline(from(chunks_of(std::move(items), sizes)), graph, collect_items(results)));
  return results;
}

/// Checks `graph` on single items, on one chunk, and on chunks of unlike sizes.
template <class In, class Out>
void check_any_cutting(const FilterGraph<In, Out>& graph, const std::vector<In>& items,
                       std::vector<Out> expected) {
  expected = on_rank_0(std::move(expected));
  CHECK(results_of<Out>(items, graph) == expected);
  CHECK(results_in_chunks(graph, items) == expected);
  CHECK(results_in_chunks(graph, items, {1, 0, 7, 2, 150}) == expected);
}

/// The message with which `graph` is refused, or its run fails.
inline std::string complaint_about(const IntGraph& graph, int length = 10) {
  return failure_of(pipeline(from(count_to(length)), graph, ignore)).what();
}

}  // namespace tagflow::testing

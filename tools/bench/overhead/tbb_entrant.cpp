#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <deque>
#include <memory>
#include <tuple>

#include "bench/overhead/entrant.hpp"

namespace tagflow::bench {
namespace {

namespace flow = tbb::flow;

constexpr tbb::filter_mode in_order = tbb::filter_mode::serial_in_order;

/// The manual advises a few tokens for each thread.
std::size_t live_tokens() {
  return 4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

Number tbb_stream(const StreamJob& job) {
  Number next = 0;
  Number checksum = 0;
  const auto make = [&](tbb::flow_control& control) {
    if (next == job.items) {
      control.stop();
    }
    return next++;
  };
  const auto compute = [rounds = job.rounds](Number item) { return work(item, rounds); };
  const auto sum_up = [&checksum](Number item) { checksum = checksum_with(checksum, item); };
  tbb::parallel_pipeline(live_tokens(),
                         tbb::make_filter<void, Number>(in_order, make) &
                             tbb::make_filter<Number, Number>(tbb::filter_mode::parallel, compute) &
                             tbb::make_filter<Number, void>(in_order, sum_up));
  return checksum;
}

struct Tagged {
  Number tag = 0;
  Number value = 0;
};

using TaggedPair = std::tuple<Tagged, Tagged>;

using ByTag = flow::key_matching<Number>;

/// A join, and the sum of its products.
template <class Policy>
class Meeting {
 public:
  /// A join by tag needs the function that gives the tag of each side.
  template <class... TagOf>
  explicit Meeting(flow::graph& graph, TagOf... tag_of)
      : join_(graph, tag_of...),
        add_(graph, flow::serial, [this](const TaggedPair& sides) noexcept {
          sum_ += std::get<0>(sides).value * std::get<1>(sides).value;
        }) {
    flow::make_edge(join_, add_);
  }

  void connect(flow::sender<Tagged>& left, flow::sender<Tagged>& right) {
    flow::make_edge(left, flow::input_port<0>(join_));
    flow::make_edge(right, flow::input_port<1>(join_));
  }

  Number sum() const { return sum_; }

 private:
  Number sum_ = 0;
  flow::join_node<TaggedPair, Policy> join_;
  flow::function_node<TaggedPair, flow::continue_msg, flow::queueing_lightweight> add_;
};

template <class Make>
auto counting(Number items, Make make) {
  return [items, make, next = Number{0}](tbb::flow_control& control) mutable {
    if (next == items) {
      control.stop();
    }
    return make(next++);
  };
}

constexpr auto tag_of_side = [](const Tagged& side) { return side.tag; };
constexpr auto tagged_left = [](Number item) noexcept { return Tagged{item, left_side(item)}; };
constexpr auto tagged_right = [](Number item) noexcept { return Tagged{item, right_side(item)}; };

template <class Policy, auto... tag_of>
Number tbb_match_sources(Number items) {
  flow::graph graph;
  flow::input_node<Tagged> left(graph, counting(items, tagged_left));
  flow::input_node<Tagged> right(graph, counting(items, tagged_right));
  Meeting<Policy> meeting(graph, tag_of...);
  meeting.connect(left, right);
  left.activate();
  right.activate();
  graph.wait_for_all();
  return meeting.sum();
}

Number tbb_match_stages(Number items) {
  using Side = flow::function_node<Number, Tagged, flow::lightweight>;
  flow::graph graph;
  flow::input_node<Number> numbers(graph, counting(items, [](Number item) { return item; }));
  Side left(graph, flow::unlimited, tagged_left);
  Side right(graph, flow::unlimited, tagged_right);
  flow::make_edge(numbers, left);
  flow::make_edge(numbers, right);
  Meeting<ByTag> meeting(graph, tag_of_side, tag_of_side);
  meeting.connect(left, right);
  numbers.activate();
  graph.wait_for_all();
  return meeting.sum();
}

/// A dependence graph, with a node for each cell of each step.
Row tbb_stencil(const StencilJob& job) {
  std::vector<Row> rows(job.steps + 1, first_row);
  flow::graph graph;
  std::deque<flow::continue_node<flow::continue_msg>> tasks;
  for (Number step = 0; step < job.steps; ++step) {
    for (std::size_t cell = 0; cell < stencil_width; ++cell) {
      tasks.emplace_back(graph, [&rows, &job, step, cell](flow::continue_msg /*go*/) {
        rows[step + 1][cell] = next_cell(neighbourhood(rows[step], cell), job.rounds);
      });
      for (const std::size_t neighbour : neighbours_of(cell)) {
        if (step > 0) {
          flow::make_edge(tasks[((step - 1) * stencil_width) + neighbour], tasks.back());
        }
      }
    }
  }
  for (std::size_t cell = 0; cell < stencil_width; ++cell) {
    tasks[cell].try_put({});
  }
  graph.wait_for_all();
  return rows.back();
}

Row tbb_stencil_by_loops(const StencilJob& job) {
  Row row = first_row;
  for (Number step = 0; step < job.steps; ++step) {
    const Row before = row;
    const auto compute = [&](std::size_t cell) {
      row[cell] = next_cell(neighbourhood(before, cell), job.rounds);
    };
    tbb::parallel_for(std::size_t{0}, stencil_width, compute, tbb::static_partitioner());
  }
  return row;
}

// NOLINTNEXTLINE(misc-no-recursion)
Number tbb_fibonacci(int number) {
  if (number < 2) {
    return static_cast<Number>(number);
  }
  Number first = 0;
  tbb::task_group group;
  group.run([&first, number] { first = tbb_fibonacci(number - 1); });
  const Number second = tbb_fibonacci(number - 2);
  group.wait();
  return first + second;
}

void tbb_latency(LatencyJob& job) {
  using Stamp = LatencyJob::Stamp;
  const auto make = [&job](tbb::flow_control& control) {
    if (!job.has_next()) {
      control.stop();
      return Stamp();
    }
    return job.next();
  };
  const auto pass = [] {
    return tbb::make_filter<Stamp, Stamp>(in_order, [](Stamp made) { return made; });
  };
  tbb::parallel_pipeline(
      live_tokens(),
      tbb::make_filter<void, Stamp>(in_order, make) & pass() & pass() & pass() &
          tbb::make_filter<Stamp, void>(in_order, [&job](Stamp made) { job.arrive(made); }));
}

/// Returns a function that makes a way of doing a job use so many threads.
auto limit_to(int threads) {
  return [arena = std::make_shared<tbb::task_arena>(threads)](auto run) {
    return [arena, run](auto&& job) { return arena->execute([&] { return run(job); }); };
  };
}

}  // namespace

Entrant enter_tbb(int threads) {
  const auto in_arena = limit_to(threads);
  return {.name = main_peer,
          .stream = in_arena(tbb_stream),
          .match_sources = in_arena(tbb_match_sources<ByTag, tag_of_side, tag_of_side>),
          .match_stages = in_arena(tbb_match_stages),
          .stencil = in_arena(tbb_stencil),
          .fibonacci = in_arena(tbb_fibonacci),
          .latency = in_arena(tbb_latency)};
}

Entrant enter_plainer_tbb(int threads) {
  const auto in_arena = limit_to(threads);
  return {.name = "oneTBB, with a queueing join or parallel_for",
          .match_sources = in_arena(tbb_match_sources<flow::queueing>),
          .stencil = in_arena(tbb_stencil_by_loops)};
}

}  // namespace tagflow::bench

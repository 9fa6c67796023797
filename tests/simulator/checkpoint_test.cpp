// A run that is stopped or killed at any moment, and resumed, gives what an unbroken one does.

#include <tagflow/fields.hpp>

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "simulator/resuming.hpp"

namespace tagflow::testing {
namespace {

int take_a_while(int number) {
  simulate_work(std::chrono::milliseconds(1 + ((number * 7) % 11)));
  return number;
}

auto numbers_below(int end) {
  return from(std::views::iota(0, end));
}

auto log_to(Log& log) {
  return pipeline([](int number) { return std::to_string(number); }, collect(log));
}

/// Depends on all that it has seen, and on the order.
struct RunningDigest {
  int digest = 0;

  int operator()(int number) { return digest = ((digest * 31) + number) % 10007; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(digest);
  }
};

std::vector<int> copies_of(int number) {
  std::vector<int> copies(static_cast<std::size_t>(number % 3), number);
  return copies;
}

enum class Order : bool { kept, free };

void check_every_stop(const LoggingProgram& program, Order order = Order::kept) {
  const auto canonical = [order](Log log) {
    if (order == Order::free) {
      std::ranges::sort(log);
    }
    return log;
  };
  Log expected;
  simulated(detail::BuiltGraph{program(expected)}, {});
  REQUIRE(expected.size() > 5);
  expected = canonical(expected);

  std::size_t kills = 0;
  std::size_t stops = 0;
  for (std::size_t machine = 0; machine < 4; ++machine) {
    CAPTURE(machine);
    const Leg whole = run_leg(program, machine_number(machine));
    CHECK(canonical(whole.log) == expected);
    for (const detail::Snapshots& checkpoint : whole.checkpoints) {
      CHECK(canonical(finish_from(program, checkpoint, ++kills)) == expected);
    }
  }
  for (;; ++stops) {
    CAPTURE(stops);
    const Leg stopped = run_leg(program, machine_number(2, stops));
    REQUIRE(message_of(stopped.result) == "no failure");
    if (!stopped.result.report.cancelled) {
      break;
    }
    REQUIRE(canonical(finish_from(program, stopped.checkpoints.back(), stops)) == expected);
  }
  CHECK(kills >= 4);
  CHECK(stops >= 30);
}

std::string refusal_of(const LoggingProgram& program) {
  try {
    run_leg(program, ranks_of_one_worker(2));
  } catch (const Error& error) {
    return error.what();
  }
  return "no refusal";
}

TEST_CASE("a farm between stages with state resumes from every event") {
  check_every_stop([](Log& log) {
    return build_graph(pipeline(
        numbers_below(30), RunningDigest(), farm(take_a_while),
        filter([](int number) { return number % 4 != 0; }), sliding(2),
        [](const Recent<int>& two) { return two[0] + two[1]; }, RunningDigest(), log_to(log)));
  });
}

TEST_CASE("so does an itermem whose body has state of its own") {
  check_every_stop([](Log& log) {
    const auto body = make_skeleton([](auto&& steps) {
      auto digests = std::forward<decltype(steps)>(steps) |
                     [](std::pair<int, int> step) { return step.first + step.second; } |
                     farm(take_a_while) | RunningDigest();
      return std::move(digests) | [](int digest) { return std::pair(digest, digest + 1); };
    });
    return build_graph(pipeline(numbers_below(30),
                                filter([](int number) { return number % 5 != 2; }),
                                itermem(3, body), log_to(log)));
  });
}

TEST_CASE("so do expansions, also in the middle of a lazy one") {
  check_every_stop([](Log& log) {
    const auto count_up = [](int number) { return std::views::iota(number, number + 3); };
    return build_graph(pipeline(numbers_below(12), flat_map(copies_of), RunningDigest(),
                                flat_map(count_up), farm(take_a_while), RunningDigest(),
                                log_to(log)));
  });
}

TEST_CASE("so does a zip of streams that stand at different ages") {
  check_every_stop([](Log& log) {
    GraphBuilder graph;
    auto quick = graph.add(pipeline(numbers_below(40), RunningDigest()));
    auto slow = graph.add(pipeline(numbers_below(25), farm(take_a_while), flat_map(copies_of)));
    zip_with(std::plus(), std::move(quick), std::move(slow)) | farm(take_a_while) | log_to(log);
    return build_graph(graph);
  });
}

/// One stream goes on long after a zip that reads it has ended.
LoggingProgram early_zip(int& calls) {
  return [&calls](Log& log) {
    GraphBuilder graph;
    const auto work = [&calls](int number) {
      ++calls;
      return take_a_while(number);
    };
    const auto results = graph.add(pipeline(numbers_below(60), RunningDigest(), farm(work)));
    zip_with(std::plus(), results, graph.add(numbers_below(3))) | [](int /*sum*/) {};
    results | log_to(log);
    return build_graph(graph);
  };
}

TEST_CASE("a zip that has ended holds no stream back") {
  int calls = 0;
  check_every_stop(early_zip(calls));
  const Leg first = run_leg(early_zip(calls), machine_number(0, 450));
  REQUIRE(first.result.report.cancelled);
  calls = 0;
  run_leg(early_zip(calls), {}, first.checkpoints.back());
  CHECK(calls == 60 - std::ssize(first.log));
}

TEST_CASE("an unordered farm gives each item exactly once") {
  check_every_stop(
      [](Log& log) {
        return build_graph(pipeline(numbers_below(40), unordered_farm(take_a_while),
                                    flat_map(copies_of), farm(take_a_while), log_to(log)));
      },
      Order::free);
}

/// Sums each item with the one before it, and with all before that.
auto running_sums() {
  using namespace fields::variables;
  fields::FieldProgram program;
  const auto items = program.field<int>("items");
  const auto sums = program.field<int>("sums");
  const auto inlet = program.kernel("Take").take<int>().store(items(a)).body(
      [](int item, int& stored) { stored = item; });
  program.kernel("Init").store(sums(0)).body([](int& first) { first = 100; });
  program.kernel("Add")
      .fetch(sums(a))
      .fetch(items(a))
      .store(sums(a + 1))
      .body([](int sum, int item, int& next) { next = sum + take_a_while(item); });
  const auto outlet =
      program.kernel("Give").fetch(sums(a)).fetch(items(a + 1)).give([](int sum, int item) {
        return sum * item;
      });
  return as_stage(std::move(program), inlet, outlet);
}

TEST_CASE("fields among skeletons resume from every event") {
  check_every_stop([](Log& log) {
    const auto is_kept = [](int number) { return number % 7 != 3; };
    return build_graph(
        pipeline(numbers_below(40), filter(is_kept), running_sums(), RunningDigest(), log_to(log)));
  });
}

/// For each frame, halves a number until it is small: inner ages, which a checkpoint may cut.
detail::Graph halvings(Log& log) {
  using namespace fields;
  using namespace fields::variables;
  FieldProgram program;
  const auto numbers = program.field<int>("numbers", {.ages = 2, .ending = Ending::all});
  const auto starts = program.field<int>("starts", {.ending = Ending::all});
  program.kernel("Start").store_final_if(starts(a)).body([](Store<int>& next, Instance self) {
    const int number = 40 + (9 * static_cast<int>(self.age()));
    self.age() < 11 ? next.set(number) : next.set_final(number);
  });
  program.kernel("Enter").fetch(starts(a)).store(numbers(a)(0)).body([](int start, int& first) {
    first = start;
  });
  program.kernel("Halve")
      .fetch(numbers(a)(b))
      .store_final_if(numbers(a)(b + 1))
      .body([](int number, Store<int>& next) {
        take_a_while(number) > 5 ? next.set(number / 2) : next.set_final(number / 2);
      });
  program.kernel("Log").fetch(numbers(a)(b)).body(logging(log, [](int number) {
    return std::to_string(number);
  }));
  return build_graph(std::move(program));
}

TEST_CASE("so do nested ages") {
  check_every_stop(halvings);
}

TEST_CASE("after a stop, a sink with no state sees no item twice, and no work is done again") {
  std::vector<int> seen;
  int calls = 0;
  const LoggingProgram program = [&](Log& /*log*/) {
    const auto work = [&calls](int number) {
      ++calls;
      return take_a_while(number);
    };
    return build_graph(pipeline(numbers_below(50), farm(work),
                                stateless([&seen](int number) { seen.push_back(number); })));
  };
  const Leg first = run_leg(program, machine_number(0, 100));
  const Leg second = run_leg(program, machine_number(2), first.checkpoints.back());
  CHECK(first.result.report.ages > 0);
  CHECK(first.result.report.ages + second.result.report.ages == 50);
  CHECK(std::ranges::equal(seen, std::views::iota(0, 50)));
  CHECK(calls == 50);
}

TEST_CASE("checkpoints do not halt the stream") {
  const LoggingProgram program = [](Log& log) {
    return build_graph(
        pipeline(numbers_below(2000), farm(take_a_while), RunningDigest(), log_to(log)));
  };
  const Machine machine = ranks_of_one_worker(8);
  Log log;
  const SimulationResult plain = simulated(detail::BuiltGraph{program(log)}, machine);
  const Leg saved = run_leg(program, machine);
  CHECK(saved.checkpoints.size() > 20);
  CHECK(saved.result.report.elapsed < 1.02 * plain.report.elapsed);
}

TEST_CASE("a failed run keeps the checkpoint from before its failure") {
  bool is_mended = false;
  const LoggingProgram program = [&](Log& log) {
    const auto check = [&is_mended](int number) {
      return number != 40 || is_mended ? take_a_while(number) : throw std::runtime_error("bad");
    };
    return build_graph(pipeline(numbers_below(60), farm(check), RunningDigest(), log_to(log)));
  };
  const Leg failed = run_leg(program, machine_number(2));
  REQUIRE(message_of(failed.result).ends_with("bad"));
  is_mended = true;
  const Leg resumed = run_leg(program, machine_number(1), failed.checkpoints.back());
  CHECK(resumed.result.report.ages < 50);
  CHECK(resumed.log == run_leg(program, {}).log);
}

TEST_CASE("a checkpoint of other input is refused before any sink opens") {
  std::vector<int> input{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  const LoggingProgram program = [&input](Log& log) {
    return build_graph(pipeline(from(input), farm(take_a_while), log_to(log)));
  };
  const Leg first = run_leg(program, machine_number(3, 20));
  input.back() = 0;
  const Leg second = run_leg(program, {}, first.checkpoints.back());
  CHECK(message_of(second.result) ==
        "node \"from\" failed to start on rank 0: the checkpoint was made with other input; delete "
        "it to start afresh");
  CHECK(second.log.empty());
}

TEST_CASE("every node whose state cannot be saved is named before the run starts") {
  const std::string message = refusal_of([](Log& log) {
    return build_graph(pipeline(
        source("read", []() -> std::optional<int> { throw std::logic_error("it has begun"); }),
        stage("count", [count = 0](int /*item*/) mutable { return ++count; }),
        stage("plain", take_a_while), sink("note", [&log](int /*item*/) { log.emplace_back(); })));
  });
  CHECK(message.starts_with(R"(the state of "read", "count", "note" cannot be saved)"));
}

TEST_CASE("so is a node that a restart would feed in another order, or a live source") {
  CHECK(
      refusal_of([](Log& log) {
        return build_graph(pipeline(numbers_below(9), unordered_farm(take_a_while),
                                    unordered_farm(take_a_while), log_to(log)));
      }).starts_with("node \"arrival#2\" cannot be saved in a checkpoint: it takes the items of"));
  CHECK(refusal_of([](Log& log) {
          return build_graph(
              pipeline(live({.deadline = std::chrono::seconds(1)}, numbers_below(9)), log_to(log)));
        }).ends_with("a live stream cannot be resumed"));
}

}  // namespace
}  // namespace tagflow::testing

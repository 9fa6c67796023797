// Programs for the tests of long jobs, chosen by the first argument.

#include <tagflow/fields.hpp>
#include <tagflow/filters.hpp>
#include <tagflow/tagflow.hpp>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <functional>
#include <map>
#include <numeric>
#include <ranges>
#include <stdexcept>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

using namespace tagflow;
using namespace std::chrono_literals;

namespace {

auto numbers_below(int end) {
  return from(std::views::iota(0, end));
}

void ignore(int /*number*/) {}

int take_a_moment(int number) {
  std::this_thread::sleep_for(4ms);
  return number;
}

std::vector<int> parts_of(int number, int parts) {
  std::vector<int> numbers;
  for (const int part : std::views::iota(0, parts)) {
    numbers.push_back((10 * number) + part);
  }
  return numbers;
}

template <class Work, class... More>
void run_in_parts(Runtime& runtime, Work work, More... more) {
  const auto first = [](const std::vector<int>& results) { return results.front(); };
  runtime.run(pipeline(numbers_below(40),
                       farm(scm(4, parts_of, pipeline(stage("work", work), more...), first)),
                       ignore));
}

/// Two runs, of which the first leaves a total for the second.
void write_sums(Runtime& runtime) {
  long total = 0;
  runtime.run(pipeline(numbers_below(20), farm(take_a_moment), fold(total, std::plus())));
  const auto add = [](std::pair<long, int> step) {
    return std::pair(step.first + step.second, std::to_string(step.first) + "\n");
  };
  runtime.run(pipeline(
      numbers_below(400), farm(take_a_moment), sliding(1),
      [](const Recent<int>& last) { return last.back(); },
      itermem(call(runtime, std::identity(), total), add),
      sink("write", deferred([] { return OutputFile("sums.txt"); }))));
}

/// A checkpoint names every node, so a stored one of this notices any change in how they lower.
void write_skeletons(Runtime& runtime) {
  using Numbers = std::vector<int>;
  const auto same = [](int number) { return number; };
  const auto halve = [](int number) { return number / 2; };
  const auto is_small = [](const int& number) { return number < 50; };
  const auto is_large = [](const int& number) { return number > 900; };
  const auto halves = [](int number) { return Numbers{number / 2, number - (number / 2)}; };
  const auto sum = [](const Numbers& parts) { return std::reduce(parts.begin(), parts.end()); };
  const auto add = [](int first, int second) { return first + second; };
  const auto give_up = [](const int& /*number*/, const Error& /*error*/) { return -1; };
  const auto spell = [](int first, int second) { return std::to_string(first - second) + "\n"; };

  GraphBuilder graph;
  const auto numbers = graph.add(pipeline(numbers_below(100), flat_map(halves)));
  const auto worked =
      numbers | farm(take_a_moment) | farm(scm(3, parts_of, same, sum)) |
      farm(pipeline(halves, data_farm(same, 0, add))) |
      farm(task_farm(is_small, same, halves, sum)) | farm(loop_while(is_large, halve)) |
      farm(branch(is_small, same, halve)) | branch(is_small, halve, same) | recover(same, give_up) |
      deadline(1h, same, same) | filter([](const int& number) { return number >= 50; });
  const auto counts = graph.add(numbers_below(200));
  zip_with(spell, worked, counts) | sink("write", deferred([] { return OutputFile("all.txt"); }));
  numbers | unordered_farm(same) | ignore;
  runtime.run(graph);
}

/// A stored checkpoint of this has the snapshots of a system of arrays.
void write_fields(Runtime& runtime) {
  using namespace fields;
  using namespace fields::variables;
  FieldProgram program;
  const auto items = program.field<int>("items");
  const auto rows = program.field<int, 1>("rows", {.extents = {600}});
  const auto inlet = program.kernel("Take").take<int>().store(items(a)).body(
      [](int item, int& stored) { stored = item; });
  program.kernel("Init").store(rows(0)).body([](Array<int, 1>& row) { row.at(0) = 1; });
  program.kernel("Step")
      .fetch(items(a))
      .fetch(rows(a)[x - 1], Edge::wrap)
      .store(rows(a + 1)[x])
      .body([](int item, int left, int& next) { next = (left * 3 + item) % 1009; });
  const auto outlet = program.kernel("Give").fetch(rows(a)[7]).give([](int cell) {
    return std::to_string(cell) + "\n";
  });
  runtime.run(pipeline(numbers_below(200), farm(take_a_moment),
                       as_stage(std::move(program), inlet, outlet),
                       sink("write", deferred([] { return OutputFile("cells.txt"); }))));
}

struct Offset {
  int offset = 0;

  void raise(int step) { offset += step; }
  void operator()(filters::InputTape<int>& in, filters::OutputTape<int>& out) const {
    out.push(in.pop() + offset);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(offset);
  }
};

/// And one of this has a filter's state, peeked items, a loop's items and messages on their way.
void write_filtered(Runtime& runtime) {
  using namespace filters;
  const Portal<int> steps("steps");
  const auto blend = [](InputTape<int>& in, OutputTape<int>& out) {
    const int first = in.pop();
    out.push((first + (2 * in.pop())) % 1009);
  };
  const auto watch = [steps](InputTape<int>& in, OutputTape<int>& out) {
    out.send(steps, in.peek(2) % 3);
    out.push(in.pop());
  };
  const auto graph =
      pipeline(stateful_filter<int, int>("offset", {.pop = 1, .push = 1}, Offset(),
                                         on_message(steps, &Offset::raise)),
               feedback_loop("loop", round_robin(),
                             stateless_filter<int, int>("blend", {.pop = 2, .push = 1}, blend),
                             duplicate(), identity_filter<int>(), {1, 2}),
               stateless_filter<int, int>("watch", {.pop = 1, .push = 1, .peek = 3}, watch,
                                          sends(steps, 4)));
  const auto alone = [](int number) { return Items<int>(std::vector{take_a_moment(number)}); };
  runtime.run(pipeline(numbers_below(200), farm(alone), graph, file_writer<int>("filtered.i32")));
}

struct TitledSink : OutputFile {
  using OutputFile::OutputFile;

  void operator()(int number) {
    if (!has_begun()) {
      write("title\n");
    }
    write(std::to_string(number) + "\n");
  }
};

/// The time limit comes before any number gets to the sink.
void print_late(Runtime& runtime) {
  const auto is_late = [](int number) { return take_a_moment(number) >= 198; };
  runtime.run(
      pipeline(numbers_below(200), filter(is_late), deferred([] { return TitledSink("-"); })));
}

void end_in_long_call(Runtime& runtime) {
  runtime.run(pipeline(numbers_below(3), ignore));
  while (true) {
    call(runtime, take_a_moment, 0);
  }
}

/// The source has long ended when the only item is done.
void drain_slowly(Runtime& runtime) {
  const auto linger = [](int number) {
    std::this_thread::sleep_for(600ms);
    return number;
  };
  runtime.run(pipeline(numbers_below(1), farm(linger), ignore));
}

void make_short_runs(Runtime& runtime) {
  for (int run = 0; run < 100; ++run) {
    runtime.run(pipeline(numbers_below(1), take_a_moment, ignore));
  }
  std::raise(SIGKILL);
}

struct FailingSink : OutputFile {
  using OutputFile::OutputFile;

  void operator()(int number) {
    write(std::to_string(number));
    if (number == 5) {
      throw std::runtime_error("no five");
    }
  }
};

void fail_in_sink(Runtime& runtime) {
  runtime.run(pipeline(numbers_below(9), deferred([] { return FailingSink("digits"); })));
}

void crash(Runtime& runtime) {
  run_in_parts(runtime, [](int part, Firing& firing) {
    firing.label("part-" + std::to_string(part) + ".jpg");
    volatile int* const volatile nowhere = nullptr;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the crash is planted.
    return part == 172 ? *nowhere : part;
  });
}

void fail(Runtime& runtime) {
  runtime.run(pipeline(numbers_below(3), ignore));
  run_in_parts(runtime, [](int part) {
    std::printf("%d\n", part);
    return part % 100 != 72 ? part : throw std::runtime_error("bad part " + std::to_string(part));
  });
}

void fail_in_field(Runtime& runtime) {
  using namespace fields;
  using namespace fields::variables;
  FieldProgram program;
  const auto rows = program.field<int, 1>("rows", {.extents = {50}});
  program.kernel("Init").store(rows(0)).body([](Array<int, 1>& row) { row.at(0) = 1; });
  program.kernel("Step")
      .fetch(rows(a)[x - 1], Edge::wrap)
      .store(rows(a + 1)[x])
      .body([](int left, int& next) {
        next = left < 100 ? 2 * left : throw std::overflow_error(std::to_string(left));
      });
  runtime.run(std::move(program));
}

void be_pure(Runtime& runtime) {
  using Counts = std::unordered_map<int, int>;
  const auto count = [](int part) { return Counts{{part, 1}, {part + 13, 2}, {part + 26, 3}}; };
  const auto same = [](const Counts& counts) { return counts; };
  const auto size = [](const Counts& counts) { return static_cast<int>(counts.size()); };
  run_in_parts(runtime, per_worker([] { return std::negate<>(); }), count, same, size);
}

void be_impure(Runtime& runtime) {
  std::atomic<int> calls = 0;
  run_in_parts(runtime, [&calls](int part) { return part + ++calls; });
}

void capture_rank(Runtime& runtime) {
  run_in_parts(runtime, [rank = runtime.rank()](int part) { return part + rank; });
}

void ask_for_status(Runtime& runtime) {
  const auto linger = [](int number, Firing& firing) {
    if (number == 1) {
      std::this_thread::sleep_for(400ms);
      std::raise(SIGUSR1);
      firing.sleep_for(400ms);
    }
    return number;
  };
  runtime.run(pipeline(numbers_below(2),
                       on_rank(runtime.ranks() - 1, farm(stage("linger", linger))), ignore));
}

}  // namespace

int main(int argc, char** argv) {
  return run_main(argc, argv, [argv](Runtime& runtime) {
    const std::map<std::string, void (*)(Runtime&)> programs{{"sums", write_sums},
                                                             {"fields", write_fields},
                                                             {"filters", write_filtered},
                                                             {"skeletons", write_skeletons},
                                                             {"late", print_late},
                                                             {"crash", crash},
                                                             {"call", end_in_long_call},
                                                             {"drain", drain_slowly},
                                                             {"short", make_short_runs},
                                                             {"fail-in-sink", fail_in_sink},
                                                             {"fail", fail},
                                                             {"fail-in-field", fail_in_field},
                                                             {"pure", be_pure},
                                                             {"impure", be_impure},
                                                             {"capture-rank", capture_rank},
                                                             {"status", ask_for_status}};
    programs.at(argv[1])(runtime);
  });
}

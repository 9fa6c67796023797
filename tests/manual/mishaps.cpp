// `test-mishaps NAME` runs into one of the troubles whose messages the manual quotes.

#include <tagflow/fields.hpp>
#include <tagflow/filters.hpp>

#include <chrono>
#include <csignal>
#include <functional>
#include <map>
#include <random>
#include <ranges>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace tagflow;
using namespace tagflow::fields;
using namespace tagflow::fields::variables;
using namespace tagflow::filters;
using namespace std::chrono_literals;

using Work = std::function<int(int, Firing&)>;

void run_job(Runtime& runtime, const Work& detect) {
  const auto substitute = [](int /*item*/, const Error& /*error*/) { return 0; };
  const auto list = [] { return from(std::views::iota(0, 4)); };
  runtime.run(pipeline(source("list", deferred(list)),
                       on_rank(0, recover(stage("detect", detect), substitute)),
                       sink("write", [](int /*item*/) {})));
}

void be_asked(Runtime& runtime) {
  run_job(runtime, [](int item, Firing& /*firing*/) {
    if (item == 3) {
      std::raise(SIGUSR1);
      std::this_thread::sleep_for(1s);
    }
    return item;
  });
}

void dawdle(Runtime& runtime) {
  runtime.run(pipeline(from(std::views::iota(0, 30)),
                       [](int /*item*/) { std::this_thread::sleep_for(50ms); }));
}

void crash(Runtime& runtime) {
  run_job(runtime, [](int /*item*/, Firing& firing) {
    firing.label("pictures/1.jpg");
    return std::raise(SIGSEGV);
  });
}

void differ(Runtime& runtime) {
  const auto noise = [](int /*item*/) { return static_cast<int>(std::random_device()()); };
  const Work scale = [](int /*item*/, Firing& firing) { return firing.rank(); };
  runtime.run(pipeline(from(std::views::iota(0, 4)), farm(stage("noise", noise)),
                       farm(stage("scale", scale)), [](int /*item*/) {}));
}

void throw_in_part(Runtime& runtime) {
  const auto split = [](int width, int /*parts*/) { return std::vector{width}; };
  const auto encode = [](int width) -> int {
    throw std::length_error("width " + std::to_string(width) + " is over JPEG's limit of 65500");
  };
  call(runtime, scm(1, split, stage("encode", encode), std::ranges::size), 70000);
}

/// Returns a program that has stored two cells at age 0, and has room for three.
std::pair<FieldProgram, Field<int, 1>> seeded() {
  FieldProgram program;
  const auto cells = program.field<int, 1>("cells", {.extents = {3}});
  program.kernel("Seed").store(cells(0)[range<2>(0)]).body([](Array<int, 1>& /*first*/) {});
  return {std::move(program), cells};
}

void store_twice(Runtime& runtime) {
  auto [program, cells] = seeded();
  for (const char* name : {"Step", "Fix"}) {
    program.kernel(name).fetch(cells(a)[0]).store(cells(a + 1)[1]).body([](int, int&) {});
  }
  runtime.run(std::move(program));
}

void starve_instance(Runtime& runtime) {
  auto [program, cells] = seeded();
  program.kernel("Step").fetch(cells(a)[x]).fetch(cells(a)[x + 1]).body([](int, int) {});
  runtime.run(std::move(program));
}

void read_outside(Runtime& runtime) {
  auto [program, cells] = seeded();
  program.kernel("Step").fetch(cells(a)[range<2>(2 * x)]).body([](const Array<int, 1>& near) {
    near(2);
  });
  runtime.run(std::move(program));
}

FilterGraph<int, int> taking(const std::string& name, int count) {
  const auto work = [count](InputTape<int>& in, OutputTape<int>& out) {
    if (in.peek(0) < 0) {
      throw std::domain_error("a negative sample");
    }
    in.skip(count);
    out.push(0);
  };
  return stateless_filter<int, int>(name, {.pop = count, .push = 1}, work);
}

void feed(Runtime& runtime, const FilterGraph<int, int>& graph) {
  runtime.run(pipeline(from(std::vector{1, 1, 1, -1}), graph, [](int /*item*/) {}));
}

void unbalance(Runtime& runtime) {
  feed(runtime, split_join("fan", duplicate(), {taking("a", 3), taking("b", 2)}, round_robin()));
}

void starve_loop(Runtime& runtime) {
  feed(runtime, feedback_loop("echo", round_robin(), taking("mix", 2), duplicate(),
                              identity_filter<int>(), {}));
}

void throw_in_filter(Runtime& runtime) {
  feed(runtime, pipeline(taking("demodulate", 1), taking("decimate", 2)));
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(Runtime&)> mishaps{
      {"be-asked", be_asked},
      {"crash", crash},
      {"dawdle", dawdle},
      {"differ", differ},
      {"read-outside", read_outside},
      {"starve-instance", starve_instance},
      {"starve-loop", starve_loop},
      {"store-twice", store_twice},
      {"throw-in-filter", throw_in_filter},
      {"throw-in-part", throw_in_part},
      {"unbalance", unbalance},
  };
  return run_main(argc, argv, mishaps.at(argc == 2 ? argv[1] : ""));
}

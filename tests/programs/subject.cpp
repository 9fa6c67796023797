// A user's program for run_main_test.cpp, which behaves as its argument says.

#include <tagflow/tagflow.hpp>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <ranges>
#include <stdexcept>
#include <string>
#include <thread>

using namespace tagflow;

namespace {

struct Opaque {
  int number = 0;
};

struct Printer {
  void operator()(int number) const { std::printf("%d\n", number); }
  static void finish() { std::puts("finished"); }
};

void count_through(Runtime& runtime, int length, const std::function<int(int)>& work) {
  runtime.run(pipeline(from(std::views::iota(0, length)), farm(stage("work", work)), Printer()));
}

int count(Runtime& runtime) {
  count_through(runtime, 3, std::identity());
  return 0;
}

int show_workers(Runtime& runtime) {
  std::printf("%d\n", runtime.workers());
  return 0;
}

int fail_in_kernel(Runtime& runtime) {
  count_through(runtime, 1000, [](int n) { return n < 2 ? n : throw std::runtime_error("bad"); });
  return 0;
}

int fail_on_last_rank(Runtime& runtime) {
  if (runtime.rank() == runtime.ranks() - 1) {
    throw UsageError("only this rank minds");
  }
  return count(runtime);
}

int return_three(Runtime& runtime) {
  return runtime.rank() == runtime.ranks() - 1 ? 3 : 0;
}

int signal_self(Runtime& runtime) {
  count_through(runtime, 1'000'000'000, [](int n) { return n == 5 ? n + std::raise(SIGTERM) : n; });
  return 0;
}

int signal_twice(Runtime& runtime) {
  const auto work = [](int n) {
    return n == 5 ? n + std::raise(SIGTERM) + std::raise(SIGTERM) : n;
  };
  count_through(runtime, 1'000'000'000, work);
  return 0;
}

int run_after_signal(Runtime& runtime) {
  signal_self(runtime);
  count(runtime);
  std::puts("went on");
  return 0;
}

int exit_in_kernel(Runtime& runtime) {
  count_through(runtime, 1000, [](int n) {
    if (n == 501) {
      std::exit(7);
    }
    return n;
  });
  return 0;
}

int kill_last_rank(Runtime& runtime) {
  const bool is_last = runtime.rank() == runtime.ranks() - 1;
  count_through(runtime, 1'000'000'000,
                [is_last](int n) { return is_last ? std::raise(SIGKILL) : n; });
  return 0;
}

/// Takes less than the guard's size at each level, but more than a page.
int descend(int depth) {
  std::array<volatile char, 30'000> locals{};
  return depth == 0 ? 0 : descend(depth - 1) + locals.front();
}

int overflow_stack(Runtime& runtime) {
  count_through(runtime, 1, [](int /*n*/) { return descend(300); });
  return 0;
}

int ignore_signal(Runtime& runtime) {
  count_through(runtime, 1, [](int n) {
    std::raise(SIGTERM);
    std::this_thread::sleep_for(std::chrono::seconds(3));
    return n;
  });
  return 0;
}

int show_place(Runtime& runtime) {
  const auto rank_of = [](int /*n*/, Firing& firing) { return firing.rank(); };
  runtime.run(pipeline(from(std::vector{0}), on_rank(0, stage("work", rank_of)), Printer()));
  return 0;
}

int use_opaque_type(Runtime& runtime) {
  for (int round = 0; round < 2; ++round) {
    runtime.run(pipeline(from(std::vector<Opaque>(2)), farm(&Opaque::number), Printer()));
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  return run_main(argc, argv, [argv](Runtime& runtime) {
    const std::map<std::string, int (*)(Runtime&)> behaviours{
        {"count", count},
        {"show-workers", show_workers},
        {"fail-in-kernel", fail_in_kernel},
        {"fail-on-last-rank", fail_on_last_rank},
        {"return-three", return_three},
        {"signal-self", signal_self},
        {"signal-twice", signal_twice},
        {"run-after-signal", run_after_signal},
        {"exit-in-kernel", exit_in_kernel},
        {"kill-last-rank", kill_last_rank},
        {"overflow-stack", overflow_stack},
        {"ignore-signal", ignore_signal},
        {"show-place", show_place},
        {"use-opaque-type", use_opaque_type}};
    return behaviours.at(argv[1])(runtime);
  });
}

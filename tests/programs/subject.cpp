// A user's program for run_main_test.cpp, which behaves as its argument says.

#include <tagflow/tagflow.hpp>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <ranges>
#include <stdexcept>
#include <string>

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
        {"use-opaque-type", use_opaque_type}};
    return behaviours.at(argv[1])(runtime);
  });
}

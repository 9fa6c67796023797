#include <fmt/core.h>
#include <tagflow/mpi.hpp>

#include <chrono>
#include <ctime>
#include <stdexcept>
#include <thread>

#include "bench/balance/benches.hpp"
#include "bench/balance/workloads.hpp"
#include "bench/on_ranks.hpp"
#include "bench/race.hpp"
#include "bench/work.hpp"

namespace tagflow::bench {
namespace {

using namespace std::chrono_literals;

constexpr int slowdown = 3;

class Arena {
 public:
  Arena(Runtime& runtime, const Setting& setting, Sheet& sheet)
      : runtime_(runtime),
        sheet_(sheet),
        rounds_(setting.rounds),
        tasks_(4 * static_cast<int>(250 * setting.seconds)) {}

  void compare_stages() {
    const auto on_one_rank = [](int tasks, const Task& task, int& done) {
      return on_rank(0, four_stages_of(tasks, task, done));
    };
    compare("four equal serial stages", 1.7,
            {{"2 ranks", running(four_stages_of, 1)}, {"1 rank", running(on_one_rank, 1)}});
  }

  void compare_with_capacity(int rank_1_slowdown) {
    // Plain loops, with the tasks dealt out beforehand in just the right shares.
    const int share = runtime_.rank() == 0 ? rank_1_slowdown : 1;
    const int own_tasks = tasks_ * share / (rank_1_slowdown + 1);
    const std::uint64_t own_rounds = rounds_on(runtime_.rank(), rank_1_slowdown);
    const auto loops = [=] {
      return time_ranks([=] { spin(own_rounds * static_cast<unsigned>(own_tasks)); });
    };
    compare(rank_1_slowdown == 1 ? "equal ranks" : "rank 1 three times slower", 0.85,
            {{"farm", running(farm_of, rank_1_slowdown)},
             {"one list", running(list_of, rank_1_slowdown)},
             {"one uneven tree", running(tree_of, rank_1_slowdown)},
             {"joint capacity", loops}});
  }

 private:
  std::uint64_t rounds_on(Rank rank, int rank_1_slowdown) const {
    return task_rounds_ * static_cast<unsigned>(rank == 1 ? rank_1_slowdown : 1);
  }

  template <class Workload>
  std::function<double()> running(Workload workload, int rank_1_slowdown) {
    return [this, workload, rank_1_slowdown] {
      const Task task = [&](Firing& firing) { spin(rounds_on(firing.rank(), rank_1_slowdown)); };
      int done = 0;
      return time_ranks([&] {
        runtime_.run(workload(tasks_, task, done));
        if (runtime_.rank() == 0 && done != tasks_) {
          throw std::runtime_error("a program did not do all of its tasks");
        }
      });
    };
  }

  /// The last contender is the one to compare with.
  void compare(const char* title, double target, const std::vector<Contender>& contenders) const {
    const std::vector<Timing> timings = race(contenders, rounds_);
    Section section{"balance", fmt::format("{}, {} tasks of 1 ms", title, tasks_),
                    rates(timings, tasks_, "tasks")};
    for (const Timing& timing : std::span(timings).first(timings.size() - 1)) {
      section.figures.push_back(speedup(timing, timings.back(), target));
    }
    sheet_.add(section);
  }

  Runtime& runtime_;
  Sheet& sheet_;
  int rounds_;
  int tasks_;
  std::uint64_t task_rounds_ = agreed_rounds_for(1e-3);
};

Section measure_idle_use(Runtime& runtime, const Setting& setting) {
  const auto camera = [left = static_cast<int>(4 * setting.seconds)]() mutable {
    std::this_thread::sleep_for(1s);
    return left-- > 0 ? std::optional(Buffer(100'000)) : std::nullopt;
  };
  double used = 0;
  const double seconds = time_ranks([&] {
    const std::clock_t before = std::clock();
    runtime.run(pipeline(camera, farm(&Buffer::size), [](std::size_t /*size*/) {}));
    used = static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
  });
  MPI_Allreduce(MPI_IN_PLACE, &used, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return {"balance",
          fmt::format("1 frame/s for {:.0f} s", seconds),
          {{.name = "processor time of the busier rank",
            .value = 100 * used / seconds,
            .unit = "%",
            .at_most = 3}}};
}

}  // namespace

void bench_balance(const Setting& setting, Sheet& sheet) {
  Runtime runtime({.workers = 1});
  Arena arena(runtime, setting, sheet);
  arena.compare_stages();
  arena.compare_with_capacity(1);
  arena.compare_with_capacity(slowdown);
  sheet.add(measure_idle_use(runtime, setting));
}

}  // namespace tagflow::bench

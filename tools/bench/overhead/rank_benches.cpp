#include <algorithm>
#include <functional>

#include "bench/on_ranks.hpp"
#include "bench/overhead/benches.hpp"
#include "bench/overhead/heats.hpp"
#include "bench/overhead/mpi_peers.hpp"
#include "bench/overhead/programs.hpp"

namespace tagflow::bench {
namespace {

/// Tagflow on each rank's one core, with all its means and without.
class Runtimes {
 public:
  /// `run` returns what rank 0 should find `expected`.
  std::vector<Contender> running(const std::function<Number(Runtime&)>& run, Number expected) {
    return {contender(
                tagflow_name(Means::all), [this, run] { return run(usual_); }, expected),
            contender(
                tagflow_name(Means::no_fusion_or_batches), [this, run] { return run(bare_); },
                expected)};
  }

  Contender contender(const std::string& name, const std::function<Number()>& run,
                      Number expected) const {
    const auto checked = [=, rank = usual_.rank()] {
      check_result(name, run() == expected || rank != 0);
    };
    return {name, [checked] { return time_ranks(checked); }};
  }

 private:
  Runtime usual_{options_for(1, Means::all)};
  Runtime bare_{options_for(1, Means::no_fusion_or_batches)};
};

template <class Source, class Farm>
Number checksum_of(Runtime& runtime, Source items, Farm compute) {
  Number checksum = 0;
  runtime.run(pipeline(std::move(items), std::move(compute), sum_in_order(checksum)));
  return checksum;
}

Section share_tasks(Runtimes& runtimes, const Setting& setting) {
  const StreamJob job{.items = scaled(10'000, setting), .rounds = agreed_rounds_for(100e-6)};
  const Number expected = plain_stream(job);
  const auto compute = [rounds = job.rounds](Number item) { return work(item, rounds); };
  std::vector<Contender> contenders = runtimes.running(
      [=](Runtime& runtime) {
        return checksum_of(runtime, numbers_below(job.items), farm(compute));
      },
      expected);
  contenders.push_back(
      runtimes.contender("hand-written MPI", [job] { return farm_by_hand(job); }, expected));
  const std::vector<Timing> timings = race(contenders, setting.rounds);
  Section section{"ranks", "a farm of 100 us tasks",
                  rates(timings, static_cast<double>(job.items), "tasks")};
  section.figures.push_back(speedup(timings.front(), timings.back(), 0.95));
  return section;
}

Section send_small_items(Runtimes& runtimes, const Setting& setting) {
  const StreamJob job{.items = scaled(300'000, setting)};
  const auto run = [job](Runtime& runtime) {
    return checksum_of(runtime, numbers_below(job.items),
                       on_rank(1, farm([](Number item) { return item; })));
  };
  const std::vector<Timing> timings =
      race(runtimes.running(run, plain_stream(job)), setting.rounds);
  Section section{"ranks", "a farm with no work on rank 1, so that each item goes there and back",
                  rates(timings, static_cast<double>(job.items) / 1e6, "million items")};
  section.figures.front().at_least = 5;
  return section;
}

Section send_large_values(Runtimes& runtimes, const Setting& setting) {
  constexpr std::size_t megabytes = 3;
  const Number count = scaled(500, setting);
  Buffer pattern(megabytes * 1'000'000);
  std::ranges::generate(pattern.edit<std::uint8_t>(),
                        [next = 0]() mutable { return static_cast<std::uint8_t>(next++ % 251); });
  Number expected = 0;
  for (Number number = 0; number < count; ++number) {
    expected = checksum_with(expected, last_byte(large_value(pattern, number)));
  }
  const auto run = [&](Runtime& runtime) {
    const auto values = [&pattern, count, next = Number{0}]() mutable {
      return next < count ? std::optional(large_value(pattern, next++)) : std::nullopt;
    };
    return checksum_of(runtime, values, on_rank(1, farm(last_byte)));
  };
  std::vector<Contender> contenders = runtimes.running(run, expected);
  contenders.push_back(
      runtimes.contender("MPI_Send", [&] { return send_by_hand(pattern, count); }, expected));
  const std::vector<Timing> timings = race(contenders, setting.rounds);
  Section section{"ranks", "values of 3 MB to a farm on rank 1",
                  rates(timings, static_cast<double>(count * megabytes), "MB")};
  section.figures.push_back(speedup(timings.front(), timings.back(), 0.7));
  return section;
}

}  // namespace

void bench_ranks(const Setting& setting, Sheet& sheet) {
  Runtimes runtimes;
  sheet.add(share_tasks(runtimes, setting));
  sheet.add(send_small_items(runtimes, setting));
  sheet.add(send_large_values(runtimes, setting));
}

void bench_call(const Setting& setting, Sheet& sheet) {
  const Number calls = scaled(1000, setting);
  const auto run = [calls](Runtime& runtime) {
    Number number = 0;
    for (Number made = 0; made < calls; ++made) {
      number = call(runtime, farm([](Number item) { return item + 1; }), number);
    }
    return number;
  };
  Runtimes runtimes;
  Section section{"call", "an empty skeleton on 2 ranks; time a call",
                  times(race(runtimes.running(run, calls), setting.rounds),
                        static_cast<double>(calls), 1e6, "us")};
  section.figures.front().at_most = 100;
  sheet.add(section);
}

}  // namespace tagflow::bench

#include "predict/calibration.hpp"

#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <thread>

#include "clock.hpp"
#include "runtime/cores.hpp"
#include "trace/process_facts.hpp"

namespace tagflow::predict {
namespace {

using detail::Clock;
using detail::Transport;

template <class Action>
double seconds_for(const Action& action) {
  const Clock::time_point start = Clock::now();
  action();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double median_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

/// Arithmetic on a picture's worth of memory, as a typical kernel does. Returns passes a second.
double speed_of_sample_work() {
  std::vector<std::uint32_t> cells(std::size_t{1} << 20, 1);
  const Clock::time_point start = Clock::now();
  std::chrono::duration<double> taken{};
  double passes = 0;
  for (; taken < std::chrono::milliseconds(40); taken = Clock::now() - start) {
    for (std::uint32_t& cell : cells) {
      cell = ((cell ^ (cell >> 7)) * 2654435761U) + 1;
    }
    ++passes;
  }
  // The sum keeps the work from being optimised away.
  const volatile std::uint32_t sum = std::reduce(cells.begin(), cells.end());
  static_cast<void>(sum);
  return passes / taken.count();
}

/// Collective. The mean speed of the threads that the ranks run at once, `threads` on this one.
double speed_together(Transport& transport, int threads) {
  std::vector<double> speeds(static_cast<std::size_t>(threads));
  exchange(transport, true);
  std::vector<std::jthread> crew;
  crew.reserve(speeds.size());
  for (double& speed : speeds) {
    crew.emplace_back([&speed] { speed = speed_of_sample_work(); });
  }
  crew.clear();
  double sum = 0;
  double count = 0;
  for (const std::vector<double>& others : detail::exchange(transport, speeds)) {
    sum += std::reduce(others.begin(), others.end());
    count += static_cast<double>(others.size());
  }
  return sum / count;
}

/// Collective. Against rank 0's first core alone, in turns, so that a noisy spell hits both.
double relative_speed(Transport& transport, int threads) {
  constexpr int rounds = 9;
  std::vector<double> ratios;
  for (int round = 0; round < rounds; ++round) {
    const double alone = speed_together(transport, transport.rank() == 0 ? 1 : 0);
    ratios.push_back(speed_together(transport, threads) / alone);
  }
  return std::round(1000 * median_of(ratios)) / 1000;
}

/// Counts of busy cores are measured at powers of two, and those between lie on a line.
std::vector<double> measure_core_scaling(Transport& transport,
                                         const std::vector<detail::Cores>& cores) {
  const std::vector<int> workers = share_cores(cores);
  std::set<int> host_cores;
  int own_first = 0;
  for (Rank rank = 0; const detail::Cores& some : cores) {
    if (some.host == cores.front().host) {
      host_cores.insert(some.numbers.begin(), some.numbers.end());
      own_first += rank < transport.rank() ? workers[static_cast<std::size_t>(rank)] : 0;
    }
    ++rank;
  }
  const auto own = static_cast<std::size_t>(transport.rank());
  const int own_workers = cores[own].host == cores.front().host ? workers[own] : 0;
  std::vector<double> scaling{1};
  while (scaling.size() < host_cores.size()) {
    const std::size_t known = scaling.size();
    const std::size_t busy = std::min(2 * known, host_cores.size());
    const double speed =
        relative_speed(transport, std::clamp(static_cast<int>(busy) - own_first, 0, own_workers));
    while (scaling.size() < busy) {
      const double way =
          static_cast<double>(scaling.size() + 1 - known) / static_cast<double>(busy - known);
      scaling.push_back(std::lerp(scaling[known - 1], speed, way));
    }
  }
  return scaling;
}

/// The first rank of each host stands for all of it.
std::vector<double> measure_rank_speeds(Transport& transport,
                                        const std::vector<detail::Cores>& cores) {
  std::map<std::string, double> by_host{{cores.front().host, 1}};
  std::vector<double> speeds;
  for (Rank rank = 0; const detail::Cores& some : cores) {
    if (!by_host.contains(some.host)) {
      by_host[some.host] = relative_speed(transport, rank == transport.rank() ? 1 : 0);
    }
    speeds.push_back(by_host[some.host]);
    ++rank;
  }
  return speeds;
}

/// Collective. The time that a parcel takes between rank 0 and the last, there or back.
double one_way_seconds(Transport& transport, std::size_t bytes, int trips) {
  const Rank last = transport.ranks() - 1;
  const bool takes_part = transport.rank() == 0 || transport.rank() == last;
  const auto await_parcel = [&transport] {
    for (detail::Traffic traffic; traffic.arrived.empty(); transport.progress(traffic)) {
    }
  };
  // Several in turn, since a stream's items are seldom in the cache.
  std::vector<Buffer> loads(8);
  for (Buffer& load : loads) {
    std::ranges::fill((load = Buffer(bytes)).edit(), std::byte{1});
  }
  std::vector<double> samples{0};
  for (int trip = 0; takes_part && trip < trips; ++trip) {
    samples.push_back(seconds_for([&] {
      if (transport.rank() == last) {
        await_parcel();
      }
      const Buffer& load = loads[static_cast<std::size_t>(trip) % loads.size()];
      transport.send(std::make_unique<detail::Outgoing>(
          detail::Outgoing{last - transport.rank(), detail::pack(load), nullptr}));
      if (transport.rank() == 0) {
        await_parcel();
      }
    }));
  }
  transport.drain();
  return exchange(transport, median_of(samples) / 2).front();
}

double copying_seconds_a_byte() {
  const std::vector<char> source(std::size_t{32} << 20, 1);
  std::vector<char> copy(source.size());
  const double seconds = seconds_for([&] { std::ranges::copy(source, copy.begin()); });
  return copy == source ? seconds / static_cast<double>(source.size()) : 0;
}

void measure_link(Transport& transport, bool is_one_host, MachineProfile& profile) {
  constexpr std::size_t bulk = std::size_t{4} << 20;
  const double small = one_way_seconds(transport, 8, 200);
  const double large = std::max(one_way_seconds(transport, bulk, 40), small);
  const double a_byte = (large - small) / static_cast<double>(bulk);
  // Within a host there is no wire, and the two processors take all the time. Between hosts, each
  // is taken to copy the bytes once.
  profile.processor_seconds_per_message = is_one_host ? small / 2 : std::min(small / 2, 5e-6);
  profile.latency_seconds = small - (2 * profile.processor_seconds_per_message);
  profile.processor_seconds_per_byte =
      is_one_host ? a_byte / 2 : std::min(a_byte / 2, copying_seconds_a_byte());
  profile.bytes_per_second = is_one_host ? 1e12 : 1 / a_byte;
}

}  // namespace

MachineProfile calibrate(Transport& transport) {
  const double own_age = detail::process_seconds();
  const std::vector<detail::Cores> cores = exchange(transport, detail::usable_cores());
  MachineProfile profile{.rank_speeds = measure_rank_speeds(transport, cores),
                         .core_scaling = measure_core_scaling(transport, cores)};
  const auto neighbours = std::ranges::count(cores, cores.front().host, &detail::Cores::host);
  profile.ranks_per_host = neighbours < std::ssize(cores) ? static_cast<int>(neighbours) : 0;
  if (transport.ranks() > 1) {
    profile.launch_seconds = own_age + launcher_seconds;
    measure_link(transport, cores.front().host == cores.back().host, profile);
  }
  return within_limits(profile);
}

}  // namespace tagflow::predict

#pragma once

// The jobs that every runtime is given, and what each comes to in a plain loop.

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <thread>
#include <vector>

#include "bench/work.hpp"

namespace tagflow::bench {

using Number = std::uint64_t;

/// Depends on the order of the items, so that a sink that is out of order is found out.
inline Number checksum_with(Number checksum, Number item) {
  return (31 * checksum) + item;
}

/// The numbers from 0 pass a parallel stage of so many `rounds`, and are summed up in order.
struct StreamJob {
  Number items = 0;
  Number rounds = 0;
};

inline Number plain_stream(const StreamJob& job) {
  Number checksum = 0;
  for (Number item = 0; item < job.items; ++item) {
    checksum = checksum_with(checksum, work(item, job.rounds));
  }
  return checksum;
}

// In a match, each number from 0 has a left and a right side, which meet again. The results are
// added in any order.

inline Number left_side(Number item) {
  return item + 1;
}

inline Number right_side(Number item) {
  return 3 * item;
}

inline Number plain_match(Number items) {
  Number sum = 0;
  for (Number item = 0; item < items; ++item) {
    sum += left_side(item) * right_side(item);
  }
  return sum;
}

/// At each step, each cell of a ring becomes `work` on itself and its two neighbours.
struct StencilJob {
  Number steps = 0;
  Number rounds = 0;
};

inline constexpr std::size_t stencil_width = 8;
using Row = std::array<Number, stencil_width>;
using Neighbourhood = std::array<Number, 3>;
inline constexpr Row first_row{1, 2, 3, 4, 5, 6, 7, 8};

constexpr std::array<std::size_t, 3> neighbours_of(std::size_t cell) {
  return {(cell + stencil_width - 1) % stencil_width, cell, (cell + 1) % stencil_width};
}

inline Neighbourhood neighbourhood(const Row& row, std::size_t cell) {
  const auto [left, own, right] = neighbours_of(cell);
  return {row[left], row[own], row[right]};
}

inline Number next_cell(const Neighbourhood& cells, Number rounds) {
  return work(cells[0] + (3 * cells[1]) + (5 * cells[2]) + 1, rounds);
}

inline Row plain_stencil(const StencilJob& job) {
  Row row = first_row;
  for (Number step = 0; step < job.steps; ++step) {
    const Row before = row;
    for (std::size_t cell = 0; cell < stencil_width; ++cell) {
      row[cell] = next_cell(neighbourhood(before, cell), job.rounds);
    }
  }
  return row;
}

/// The two ends of a stream of 1,000 items/s. An item is the time at which it was made.
class LatencyJob {
 public:
  using Clock = std::chrono::steady_clock;
  using Stamp = Clock::rep;

  explicit LatencyJob(Number items) : items_(items) { latencies_.reserve(items); }

  bool has_next() const { return made_ < items_; }

  Stamp next() {
    std::this_thread::sleep_until(start_ + std::chrono::milliseconds(++made_));
    return (Clock::now() - start_).count();
  }

  void arrive(Stamp made) {
    latencies_.push_back(
        std::chrono::duration<double>(Clock::now() - start_ - Clock::duration(made)).count());
  }

  /// In seconds.
  const std::vector<double>& latencies() const { return latencies_; }

 private:
  Number items_;
  Number made_ = 0;
  Clock::time_point start_ = Clock::now();
  std::vector<double> latencies_;
};

}  // namespace tagflow::bench

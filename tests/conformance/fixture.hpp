#pragma once

// Every rank runs every case, so a case must start the same runs on all of them: it uses CHECK,
// never a REQUIRE that only some ranks could fail.

#include <doctest/doctest.h>
#include <tagflow/tagflow.hpp>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace tagflow::testing {

/// The suite's runtime, which the launcher and the environment have set up.
Runtime& runtime();

inline bool is_sequential() {
  return std::getenv("TAGFLOW_SEQUENTIAL") != nullptr;
}

/// Then all ranks are in this process, and it is their rank 0. Cases that need real threads or
/// processes are in the test suite "live", which the simulator leaves out.
inline bool is_simulated() {
  return std::getenv("TAGFLOW_TEST_SIMULATE") != nullptr;
}

/// Whether more than one age can be in flight.
inline bool overlaps_ages() {
  return !is_sequential() && std::getenv("TAGFLOW_WINDOW") == nullptr;
}

inline std::vector<int> count_to(int length) {
  std::vector<int> numbers(static_cast<std::size_t>(length));
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

inline auto endless_count() {
  return source("count", [next = 0]() mutable { return std::optional(next++); });
}

/// What a sink should have seen on this rank, if it saw `expected` on rank 0.
template <class T>
T on_rank_0(T expected) {
  if (runtime().rank() != 0) {
    expected = T();
  }
  return expected;
}

inline std::uint64_t total_fired(const Report& report, std::string_view node) {
  const std::vector<std::uint64_t> by_rank = firings(report, node);
  return std::reduce(by_rank.begin(), by_rank.end());
}

/// The Error that running `program` throws.
template <class Whole>
Error failure_of(Whole program) {
  try {
    runtime().run(std::move(program));
  } catch (const Error& error) {
    return error;
  }
  return Error("the run did not fail");
}

/// What a sink gets, on rank 0, when `body` is given `items`.
template <class Out, class In, class Body>
std::vector<Out> results_of(std::vector<In> items, Body body) {
  std::vector<Out> results;
  runtime().run(pipeline(from(std::move(items)), std::move(body), collect(results)));
  return results;
}

inline void ignore(int /*number*/) {}

/// Passes numbers on, but throws on `fatal`.
inline auto throw_on(int fatal) {
  return [fatal](int number) {
    if (number == fatal) {
      throw std::runtime_error("bad item " + std::to_string(number));
    }
    return number;
  };
}

/// Rank 0's `value`, on every rank.
template <class T>
T from_rank_0(T value) {
  return call(runtime(), std::identity(), std::move(value));
}

/// A sendable, move-only number that counts how many of its kind are alive in this process.
class Counted {
 public:
  static inline std::atomic<int> alive = 0;

  explicit Counted(int number = 0) : number_(number) { ++alive; }
  Counted(Counted&& other) noexcept : Counted(other.number_) {}
  Counted& operator=(Counted&& other) noexcept = default;
  ~Counted() { --alive; }

  int number() const { return number_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(number_);
  }

 private:
  int number_;
};

}  // namespace tagflow::testing

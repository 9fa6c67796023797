// No case here measures time. Each waits for something that only the promised overlap can bring
// about, and gives up after a delay that no working run comes near.

#include <unistd.h>

#include <condition_variable>
#include <future>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

constexpr std::chrono::seconds patience(20);

/// Blocks its thread, as a read or a write would.
class Gate {
 public:
  void open() {
    const std::scoped_lock lock(mutex_);
    is_open_ = true;
    opened_.notify_all();
  }

  bool wait(const std::stop_token& stop = {}) {
    std::unique_lock lock(mutex_);
    return opened_.wait_for(lock, stop, patience, [this] { return is_open_; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any opened_;
  bool is_open_ = false;
};

std::vector<int> parts_numbered(int /*item*/, int parts) {
  return count_to(parts);
}

int sum(const std::vector<int>& parts) {
  return std::reduce(parts.begin(), parts.end());
}

}  // namespace

TEST_CASE("kernels that sleep leave their worker to others") {
  Runtime one_worker({.workers = 1, .sequential = false});
  std::atomic<int> started = 0;
  const auto meet_the_others = [&started](int /*part*/, Firing& firing) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    ++started;
    while (started < 100 && std::chrono::steady_clock::now() < deadline) {
      firing.sleep_for(1ms);
    }
    return started == 100 ? 1 : 0;
  };
  CHECK(call(one_worker, on_rank(0, scm(100, parts_numbered, meet_the_others, sum)), 0) == 100);
}

TEST_CASE("more kernels can sleep than there are carriers") {
  const auto nap = [](int part, Firing& firing) {
    firing.sleep_for(part < 300 ? 20ms : 0ms);
    return 1;
  };
  Runtime one_worker({.workers = 1, .sequential = false});
  CHECK(call(one_worker, scm(600, parts_numbered, nap, sum), 0) == 600);
}

TEST_CASE("a kernel that sleeps while it handles an exception rethrows its own") {
  const auto retry = [](int part, Firing& firing) {
    try {
      try {
        throw std::runtime_error(std::to_string(part));
      } catch (const std::runtime_error&) {
        firing.sleep_for(1ms);
        throw;
      }
    } catch (const std::runtime_error& error) {
      return error.what() == std::to_string(part) ? 1 : 0;
    }
  };
  CHECK(call(runtime(), scm(8, parts_numbered, retry, sum), 0) == 8);
}

TEST_CASE("a standby takes over from the only worker when a sink blocks it") {
  Runtime one_worker({.workers = 1, .window = 4, .sequential = false});
  Gate third_item_made;
  const auto count = [&third_item_made, next = 0]() mutable {
    if (next == 2) {
      third_item_made.open();
    }
    return next < 3 ? std::optional(next++) : std::nullopt;
  };
  bool overlapped = false;
  one_worker.run(pipeline(count, [&](int number) {
    if (number == 0) {
      overlapped = third_item_made.wait();
    }
  }));
  CHECK(overlapped == on_rank_0(true));
}

TEST_CASE("an item reaches the sink while its source is blocked waiting for the next") {
  Runtime one_worker({.workers = 1, .window = 4, .sequential = false});
  Gate delivered;
  const auto reply_to_delivery = [&delivered, next = 0]() mutable {
    return next < 2 || (next == 2 && delivered.wait()) ? std::optional(next++) : std::nullopt;
  };
  const auto deliver = [&delivered](int number) {
    if (number == 1) {
      delivered.open();
    }
  };
  const auto same = [](int number) { return number; };
  CHECK(one_worker.run(pipeline(reply_to_delivery, farm(same), deliver)).ages == 3);
}

TEST_CASE("a cancellation wakes a source that waits on its stop token" *
          doctest::test_suite("live")) {
  Gate never_opened;
  Gate waiting;
  bool was_stopped = false;
  const auto wait_for_input = [&](Firing& firing) -> std::optional<int> {
    waiting.open();
    never_opened.wait(firing.stop_token());
    was_stopped = firing.stop_token().stop_requested();
    return std::nullopt;
  };
  Run run = runtime().start(pipeline(wait_for_input, [](int /*n*/) {}));
  const std::jthread canceller([&] {
    if (runtime().rank() == 0 && waiting.wait()) {
      run.cancel();
    }
  });
  CHECK(run.wait().cancelled);
  CHECK(was_stopped == on_rank_0(true));
}

TEST_CASE("calls that are handed off block neither the worker nor each other") {
  Runtime one_worker({.workers = 1, .window = 1, .sequential = false});
  std::atomic<int> started = 0;
  Gate all_started;
  const auto meet_the_others = [&](int /*part*/, Firing& firing) {
    return firing.hand_off([&] {
      if (++started == 20) {
        all_started.open();
      }
      return all_started.wait() ? 1 : 0;
    });
  };
  CHECK(call(one_worker, on_rank(0, scm(20, parts_numbered, meet_the_others, sum)), 0) == 20);
}

TEST_CASE("a kernel that waits for a future leaves its worker to the one that fulfils it") {
  Runtime one_worker({.workers = 1, .sequential = false});
  std::promise<int> promise;
  const std::shared_future<int> future = promise.get_future();
  const auto wait_or_fulfil = [&](int part, Firing& firing) {
    if (part == 3) {
      promise.set_value(10);
    }
    return firing.wait(future);
  };
  CHECK(call(one_worker, on_rank(0, scm(4, parts_numbered, wait_or_fulfil, sum)), 0) == 40);
}

TEST_CASE("what a call that was handed off throws fails its kernel") {
  const auto delegate = [](int number, Firing& firing) {
    return firing.hand_off([number] { return throw_on(3)(number); });
  };
  CHECK(failure_of(pipeline(endless_count(), farm(delegate), ignore)).reason() == "bad item 3");
}

TEST_CASE("a farm of kernels that wait holds many more items than it has workers") {
  Runtime one_worker({.workers = 1, .window = 100, .sequential = false});
  std::atomic<int> started = 0;
  const auto meet_the_others = [&started](int /*item*/, Firing& firing) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (++started; started < 50 && std::chrono::steady_clock::now() < deadline;) {
      firing.sleep_for(1ms);
    }
    return started == 50 ? 1 : 0;
  };
  if (one_worker.ranks() == 1) {
    int total = 0;
    one_worker.run(pipeline(from(count_to(50)), farm(meet_the_others), fold(total, std::plus())));
    CHECK(total == 50);
  }
}

TEST_CASE("a read gives what has come, and a stop ends its wait for more") {
  std::array<int, 2> ends{};
  REQUIRE(::pipe(ends.data()) == 0);
  REQUIRE(::write(ends[1], "ab", 2) == 2);
  const auto read_letter = [&ends](Firing& firing) {
    std::array<char, 1> letter{};
    const auto count =
        read_some(ends[0], std::as_writable_bytes(std::span(letter)), firing.stop_token());
    return count ? std::optional(letter.front()) : std::nullopt;
  };
  std::string text;
  Runtime threaded({.window = 4, .sequential = false});
  const auto refuse_b = [&text](char letter) {
    text += letter == 'b' ? throw std::runtime_error("b") : letter;
  };
  CHECK_THROWS_AS(threaded.run(pipeline(read_letter, refuse_b)), Error);
  CHECK(text == on_rank_0(std::string("a")));
  ::close(ends[0]);
  ::close(ends[1]);
}

TEST_CASE("a kernel has room for 512 KiB of locals") {
  const auto fill_stack = [](int value) {
    std::array<volatile char, std::size_t{512} << 10> locals{};
    locals.front() = static_cast<char>(value);
    return locals.front() + locals.back();
  };
  CHECK(call(runtime(), farm(fill_stack), 7) == 7);
}

TEST_CASE("a kernel can use most of the stack that it was promised") {
  Runtime roomy({.sequential = false, .stack_bytes = std::size_t{4} << 20});
  const auto fill_stack = [](int value) {
    std::array<volatile char, std::size_t{3} << 20> locals{};
    locals.front() = static_cast<char>(value);
    return locals.front() + locals.back();
  };
  CHECK(call(roomy, fill_stack, 7) == 7);
}

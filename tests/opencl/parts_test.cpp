// The parts that need no device.

#include <chrono>

#include "bodies/arbiter.hpp"
#include "model/expression.hpp"
#include "opencl/models.hpp"

namespace tagflow::testing {
namespace {

using namespace std::chrono_literals;
using opencl::detail::Arbiter;

/// The only variable is n, which is 7.
std::size_t value_of(const std::string& text) {
  const auto lookup = [](std::string_view name) {
    return name == "n" ? std::size_t{0} : throw std::runtime_error("uses an unknown name");
  };
  return opencl::detail::Expression(text, lookup).count(std::vector<std::int64_t>{7});
}

TEST_CASE("formulas are worked out as in C") {
  CHECK(value_of("2 + n * 3 - 1") == 22);
  CHECK(value_of("100 - n - 3") == 90);
  CHECK(value_of(" (n + 1) / 3 % 2 ") == 0);
  CHECK(value_of("100 / n / 2") == 7);
  CHECK(value_of("-n / 2 * -1") == 3);
  CHECK(value_of("min(n, 3) + max(0, 2 - n)") == 3);
}

TEST_CASE("a wrong formula is quoted, with what is wrong") {
  const std::vector<std::pair<std::string, const char*>> faults{
      {"n +", R"(the formula "n +" needs a number or a name at its end)"},
      {"n n", R"(needs an operator before "n")"},
      {"(n", "needs ')'"},
      {"m", "uses an unknown name"},
      {"1.5", "only whole numbers"},
      {"99999999999999999999", "only whole numbers"},
      {"n % (n - 7)", "divides by zero"},
      {"4000000000 * 4000000000", "overflows"},
      {std::string(100'000, '('), "may have 1000 characters"}};
  for (const auto& [text, words] : faults) {
    CHECK_THROWS_WITH(value_of(text), doctest::Contains(words));
  }
}

TEST_CASE("an array's elements must fit its shape and type") {
  CHECK_THROWS_WITH(Numbers({2, 2}, Row{1, 2, 3}),
                    "an array of 2x2 int needs 16 bytes, and was given 12");
  CHECK_THROWS_WITH(DeviceArray<float>(Numbers().untyped()), "the array holds int, and not float");
  CHECK_THROWS_AS(Numbers({std::size_t{1} << 32, std::size_t{1} << 32}, Row()), std::length_error);
}

/// Gives an arbiter items one after another, on a clock of its own.
class Trial {
 public:
  using Duration = Arbiter::Clock::duration;

  /// Returns how many went to the device.
  int run(int items, double size, Duration on_device, Duration on_cpu) {
    int count = 0;
    for (int item = 0; item < items; ++item) {
      const Arbiter::Ruling ruling = arbiter_.rule(size, now_);
      const bool is_on_device = ruling.processor == Processor::opencl;
      now_ += is_on_device ? on_device : on_cpu;
      arbiter_.conclude(ruling, now_);
      count += is_on_device ? 1 : 0;
    }
    return count;
  }

  Processor begin(double size) { return arbiter_.rule(size, now_).processor; }

 private:
  Arbiter arbiter_;
  Arbiter::Clock::time_point now_;
};

TEST_CASE("the quicker body gets nearly all items, for each size, and as times change") {
  Trial trial;
  // The first launch includes compiling.
  trial.run(1, 1e6, 80ms, 4ms);
  CHECK(trial.run(1000, 1e6, 1ms, 4ms) > 990);
  CHECK(trial.run(1000, 10, 60us, 1us) < 5);
  CHECK(trial.run(1000, 1e6, 1ms, 4ms) > 990);
  CHECK(trial.run(1000, 1e6, 20ms, 4ms) < 20);
  trial.run(1000, 1e6, 1ms, 4ms);
  CHECK(trial.run(1000, 1e6, 1ms, 4ms) > 990);
}

TEST_CASE("the CPU gets an item that would queue for longer than it takes there") {
  Trial trial;
  trial.run(10, 100, 2ms, 5ms);
  CHECK(trial.begin(100) == Processor::opencl);
  CHECK(trial.begin(100) == Processor::opencl);
  CHECK(trial.begin(100) == Processor::cpu);
}

}  // namespace
}  // namespace tagflow::testing

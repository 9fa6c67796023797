// Programs for memory_test.cpp, which would hoard memory if nothing held them back. The arguments
// are a program's name and its length. Each rank prints its number and its peak memory in KiB.

#include <sys/resource.h>
#include <tagflow/tagflow.hpp>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <ranges>
#include <stdexcept>
#include <string>
#include <vector>

using namespace tagflow;
using namespace std::chrono_literals;

namespace {

using Bytes = std::vector<char>;

auto bytes_of_size(std::size_t size) {
  return [size](int /*n*/) { return Bytes(size, 'x'); };
}

void consume_slowly(const Bytes& /*item*/, Firing& firing) {
  firing.sleep_for(100us);
}

void flood(Runtime& runtime, int length, std::size_t item_size) {
  runtime.run(
      pipeline(from(std::views::iota(0, length) | std::views::transform(bytes_of_size(item_size))),
               on_rank(runtime.ranks() - 1, consume_slowly)));
}

void expand_without_end(Runtime& runtime, int length) {
  GraphBuilder graph;
  const auto for_ever = [](int first) { return std::views::iota(first); };
  auto items = graph.add(from(std::vector{0})) | flat_map(for_ever) | farm(bytes_of_size(100'000));
  const auto keep_item = [](Bytes item, int /*n*/) { return item; };
  zip_with(keep_item, std::move(items), graph.add(from(std::views::iota(0, length)))) |
      consume_slowly;
  runtime.run(graph);
}

void fold_behind_slow_first(Runtime& runtime, int length) {
  const auto compute = [](int number, Firing& firing) {
    firing.sleep_for(number == 0 ? 500ms : 0ms);
    return bytes_of_size(1'000'000)(number);
  };
  const auto count = [](int total, const Bytes& /*result*/) { return total + 1; };
  const auto numbers = std::views::iota(0, length);
  call(runtime, data_farm(compute, 0, count), std::vector(numbers.begin(), numbers.end()));
}

/// Sends one value of more than 2 GiB beside a message's body, and one inside it.
void send_giants(Runtime& runtime, int /*length*/) {
  static constexpr std::size_t size = (std::size_t{1} << 31U) + 12345;
  const auto send = [&runtime]<class Giant>(const Giant& /*type*/) {
    const auto make = [](int /*n*/) {
      Giant giant(size, 'x');
      giant.back() = 'z';
      return giant;
    };
    const auto check = [](const Giant& giant) {
      if (giant.size() != size || std::ranges::count(giant, 'x') != size - 1 ||
          giant.back() != 'z') {
        throw std::runtime_error("the value has changed on its way");
      }
    };
    runtime.run(pipeline(from(std::vector{0}), on_rank(1, make), check));
  };
  send(Bytes());
  send(std::string());
}

}  // namespace

int main(int argc, char** argv) {
  return run_main(argc, argv, {.workers = 1}, [argv](Runtime& runtime) {
    const std::map<std::string, std::function<void(Runtime&, int)>> programs{
        {"slow-sink", [](Runtime& self, int length) { flood(self, length, 100'000); }},
        {"large-values", [](Runtime& self, int length) { flood(self, length, 100'000'000); }},
        {"flat-map", expand_without_end},
        {"data-farm", fold_behind_slow_first},
        {"giants", send_giants}};
    programs.at(argv[1])(runtime, std::stoi(argv[2]));
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%d %ld\n", runtime.rank(), usage.ru_maxrss);
  });
}

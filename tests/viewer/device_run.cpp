// `test-device-run NAME LAUNCHES` has the stage NAME on rank 0, and "second" on the last rank, say
// that a device has worked for each of 4 items: 4 ms to upload 2 MB, LAUNCHES launches in 12 ms,
// and 4 ms to download 500 kB. The device, and the first stage's kernel and ports, are named NAME
// too.

#include <tagflow/graph/offloading.hpp>
#include <tagflow/tagflow.hpp>

#include <chrono>
#include <string>
#include <vector>

namespace {

using namespace tagflow;
using namespace std::chrono_literals;
using detail::DeviceAction;

auto offloading(const std::string& name, const std::string& device, int launches) {
  return stage(name, [name, device, launches](int item, Firing& firing) {
    const auto start = std::chrono::steady_clock::now();
    firing.sleep_for(20ms);
    const auto trail = detail::OffloadingFiring::of(firing).device_trail();
    trail->add({DeviceAction::upload, device, name, 2'000'000, start, start + 4ms});
    const auto period = std::chrono::nanoseconds(12ms) / launches;
    for (int launch = 0; launch < launches; ++launch) {
      const auto time = start + 4ms + (launch * period);
      trail->add({DeviceAction::launch, device, name, 4096, time, time + period});
    }
    trail->add({DeviceAction::download, device, name, 500'000, start + 16ms, start + 20ms});
    return item;
  });
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::string& name = arguments.at(0);
  const int launches = std::stoi(arguments.at(1));
  Runtime runtime;
  runtime.run(pipeline(from(std::vector{0, 1, 2, 3}), on_rank(0, offloading(name, name, launches)),
                       on_rank(runtime.ranks() - 1, offloading("second", name, launches)),
                       sink("drop", [](int /*item*/) {})));
}

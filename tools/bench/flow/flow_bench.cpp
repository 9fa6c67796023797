#include <tagflow/opencl.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "bench/flow/benches.hpp"
#include "bench/flow/host_programs.hpp"
#include "bench/race.hpp"
#include "flow/models/filter_design.hpp"
#include "flow/models/fir.hpp"
#include "flow/models/lu.hpp"

namespace tagflow::bench {
namespace {

using opencl::FlowModel;
using opencl::Processor;
using Floats = opencl::DeviceArray<float>;

constexpr std::size_t million_samples = std::size_t{1} << 20;
/// No more than 10% longer.
constexpr double least_share_of_peer = 1 / 1.1;

/// One step towards an order-8 IIR filter's output, for all samples at once, as in Caravela's test
/// of swapping: the last step's outputs are this one's feedback.
constexpr const char* recursion_source = R"(
kernel void recur(global const float* signal, global const float* last, global float* next) {
  const int time = get_global_id(0);
  float sum = 0;
  if (time >= 8) {
#pragma unroll
    for (int lag = 0; lag < 8; ++lag) {
      sum += 0.0625f * signal[time - lag] + 0.12f * last[time - lag - 1];
    }
  }
  next[time] = sum;
}
)";

Floats make_noise(const opencl::Shape& shape) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> level(-1, 1);
  std::vector<float> elements(element_count(shape));
  std::ranges::generate(elements, [&] { return level(random); });
  return {shape, std::move(elements)};
}

/// The same elements, in an array that no device has seen.
Floats afresh(const Floats& array) {
  return {array.shape(), array.untyped().buffer()};
}

/// Times the ways of doing one job, which must all give the same result.
class Heat {
 public:
  void enter(const std::string& name, std::function<std::span<const float>()> job) {
    contenders_.push_back({name, [this, name, job = std::move(job)] {
                             std::span<const float> result;
                             const double seconds = time_of([&] { result = job(); });
                             check(name, result);
                             return seconds;
                           }});
    // A driver may compile a kernel again at its first launch.
    contenders_.back().run();
  }

  std::vector<Timing> run(const Setting& setting) const {
    return race(contenders_, setting.rounds);
  }

 private:
  void check(const std::string& name, std::span<const float> result) {
    if (expected_.empty()) {
      expected_.assign(result.begin(), result.end());
    }
    if (result.empty() || !std::ranges::equal(result, expected_)) {
      throw std::runtime_error(name + " gives another result than " + contenders_.front().name);
    }
  }

  std::vector<Contender> contenders_;
  std::vector<float> expected_;
};

Figure time_saved(const Timing& with, const Timing& without, const std::string& published) {
  return {with.name + " against " + without.name + " (Caravela: " + published + ")",
          100 * (1 - (with.median / without.median)), "% less time"};
}

class FlowBench {
 public:
  FlowBench(const Setting& setting, Sheet& sheet) : setting_(setting), sheet_(sheet) {
    const opencl::RankDevices found = opencl::list_devices(runtime_).front();
    if (found.devices.empty()) {
      throw std::runtime_error("flow needs a device, but " + found.problem);
    }
    device_ = found.devices.front();
  }

  void filter(std::size_t samples, std::size_t usual_blocks) {
    const std::size_t blocks = scaled(usual_blocks, setting_);
    const std::vector<double> taps = flow_app::low_pass_taps(16, 0.1);
    const FlowModel model = flow_app::fir_model(taps, Processor::opencl);
    const Floats block = make_noise({samples + taps.size() - 1});
    HostFir peer(set_up_host(device_.name, model.source), taps, block.view());
    Heat heat;
    heat.enter("Tagflow", [&] { return run(block, blocks, opencl::flow<float>(model)); });
    heat.enter("by hand, in turn", [&] { return peer.run_in_turn(blocks); });
    heat.enter("by hand, overlapped", [&] { return peer.run_overlapped(blocks); });
    const std::vector<Timing> timings = heat.run(setting_);
    const Timing& best = timings[1].median < timings[2].median ? timings[1] : timings[2];
    report("16-tap FIR, " + std::to_string(blocks) + " blocks of " + std::to_string(samples),
           timings, {speedup(timings[0], best, least_share_of_peer)});
  }

  void recur() {
    const std::size_t iterations = scaled(300, setting_);
    const Floats signal = make_noise({million_samples});
    const FlowModel step{.name = "recur",
                         .source = recursion_source,
                         .inputs = {{"signal"}, {"last"}},
                         .outputs = {{"next"}},
                         .launches = {{.work_group = {256}}}};
    FlowModel swapping = step;
    swapping.iterations = iterations;
    swapping.swaps = {{.output = "next", .input = "last"}};
    const auto twice = [](const Floats& array) { return std::pair(array, array); };
    HostRecursion peer(set_up_host(device_.name, recursion_source), signal.view());
    Heat heat;
    heat.enter("swap",
               [&] { return run(signal, 1, pipeline(twice, opencl::flow<float>(swapping))); });
    heat.enter("swap by hand", [&] { return peer.run(iterations); });
    heat.enter("copying", [&] { return run_copying(step, afresh(signal), iterations); });
    const std::vector<Timing> timings = heat.run(setting_);
    report("order-8 recursion on 1M samples, " + std::to_string(iterations) + " iterations",
           timings,
           {speedup(timings[0], timings[1], least_share_of_peer),
            time_saved(timings[0], timings[2], "55 to 60% better")});
  }

  void factorise() {
    const auto side = static_cast<std::size_t>(1024 * std::cbrt(setting_.seconds / usual_seconds));
    const Floats matrix = make_noise({side, side});
    const auto run_with = [&](flow_app::Remap remap) {
      const auto factors = [](const auto& results) { return std::get<0>(results); };
      const FlowModel model = flow_app::lu_model(remap, Processor::opencl);
      return run(matrix, 1, pipeline(opencl::flow<float, std::int32_t>(model), factors));
    };
    const std::string source = flow_app::lu_model(flow_app::Remap::on, Processor::opencl).source;
    HostLu peer(set_up_host(device_.name, source), matrix.view(), side);
    Heat heat;
    heat.enter("remap", [&] { return run_with(flow_app::Remap::on); });
    heat.enter("remap by hand", [&] { return peer.run(); });
    heat.enter("no remap", [&] { return run_with(flow_app::Remap::off); });
    const std::vector<Timing> timings = heat.run(setting_);
    report("LU decomposition of " + to_string(matrix.shape()), timings,
           {speedup(timings[0], timings[1], least_share_of_peer),
            time_saved(timings[0], timings[2], "80% less")});
  }

 private:
  /// Gives `body` so many copies of `item`, and returns its last result.
  template <class Body>
  std::span<const float> run(const Floats& item, std::size_t count, Body body) {
    const auto next = [&item, &count] {
      return count-- > 0 ? std::optional(afresh(item)) : std::nullopt;
    };
    const auto keep = [this](const Floats& result) { last_ = result.untyped().buffer(); };
    runtime_.run(pipeline(next, std::move(body), keep));
    return last_.view<float>();
  }

  /// Each step's output is downloaded, and uploaded again. The signal stays on the device.
  std::span<const float> run_copying(const FlowModel& step, const Floats& signal,
                                     std::size_t iterations) {
    const auto goes_on = [iterations](const Floats& /*last*/, Firing& firing) {
      return std::cmp_less(firing.tag().path.back().coordinates().front(), iterations);
    };
    const auto through_host = [signal](const Floats& last) {
      return std::pair(signal, afresh(last));
    };
    return run(signal, 1, loop_while(goes_on, pipeline(through_host, opencl::flow<float>(step))));
  }

  void report(const std::string& job, const std::vector<Timing>& timings,
              const std::vector<Figure>& ratios) {
    const char* kind = device_.kind == opencl::DeviceKind::cpu ? ": CPU figures" : "";
    Section section{"flow", job + ", on " + device_.name + " (" + device_.platform + ")" + kind,
                    times(timings, 1, 1e3, "ms")};
    section.figures.insert(section.figures.end(), ratios.begin(), ratios.end());
    sheet_.add(section);
  }

  const Setting& setting_;
  Sheet& sheet_;
  Runtime runtime_;
  opencl::DeviceInfo device_;
  Buffer last_;
};

}  // namespace

void bench_flow(const Setting& setting, Sheet& sheet) {
  FlowBench bench(setting, sheet);
  bench.filter(million_samples, 30);
  bench.filter(million_samples, 300);
  bench.filter(million_samples / 16, 2000);
  bench.recur();
  bench.factorise();
}

}  // namespace tagflow::bench

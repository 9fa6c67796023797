#include "bench/flow/host_programs.hpp"

#include <stdexcept>
#include <utility>

namespace tagflow::bench {
namespace {

cl::Device find_device(const std::string& name) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      if (device.getInfo<CL_DEVICE_NAME>().find(name) != std::string::npos) {
        return device;
      }
    }
  }
  throw std::runtime_error("the peer cannot find the device " + name);
}

std::size_t rounded_up(std::size_t count, std::size_t group) {
  return (count + group - 1) / group * group;
}

template <class... Arguments>
void set_arguments(cl::Kernel& kernel, const Arguments&... arguments) {
  cl_uint number = 0;
  (kernel.setArg(number++, arguments), ...);
}

cl::Buffer make_floats(const HostSetup& setup, std::size_t count) {
  return {setup.context, CL_MEM_READ_WRITE, count * sizeof(float)};
}

cl::Event upload(const cl::CommandQueue& queue, std::span<const float> from, const cl::Buffer& to) {
  cl::Event done;
  queue.enqueueWriteBuffer(to, CL_FALSE, 0, from.size_bytes(), from.data(), nullptr, &done);
  queue.flush();
  return done;
}

template <class T>
cl::Event download(const cl::CommandQueue& queue, const cl::Buffer& from, std::vector<T>& to,
                   const std::vector<cl::Event>& after = {}) {
  cl::Event done;
  queue.enqueueReadBuffer(from, CL_FALSE, 0, to.size() * sizeof(T), to.data(), &after, &done);
  queue.flush();
  return done;
}

}  // namespace

HostSetup set_up_host(const std::string& device_name, const std::string& source) {
  const cl::Device device = find_device(device_name);
  const cl::Context context(device);
  const cl::Program program(context, source);
  program.build(device, "");
  const auto make_queue = [&] { return cl::CommandQueue(context, device); };
  return {context, program, make_queue(), make_queue(), make_queue()};
}

HostFir::HostFir(HostSetup setup, const std::vector<double>& taps, std::span<const float> block)
    : setup_(std::move(setup)),
      kernel_(setup_.program, "fir"),
      taps_(make_floats(setup_, taps.size())),
      block_(block) {
  const std::vector<float> rounded(taps.begin(), taps.end());
  upload(setup_.uploads, rounded, taps_).wait();
  results_.fill(std::vector<float>(block.size() + 1 - taps.size()));
}

cl::Event HostFir::launch(const cl::Buffer& samples, const cl::Buffer& filtered,
                          const std::vector<cl::Event>& after) {
  set_arguments(kernel_, samples, filtered, taps_, std::ssize(block_), std::ssize(results_[0]));
  cl::Event done;
  setup_.launches.enqueueNDRangeKernel(kernel_, cl::NullRange,
                                       {rounded_up((results_[0].size() + 7) / 8, 256), 1}, {256, 1},
                                       &after, &done);
  setup_.launches.flush();
  return done;
}

std::span<const float> HostFir::run_in_turn(std::size_t blocks) {
  const cl::Buffer samples = make_floats(setup_, block_.size());
  const cl::Buffer filtered = make_floats(setup_, results_[0].size());
  for (std::size_t block = 0; block < blocks; ++block) {
    upload(setup_.launches, block_, samples);
    launch(samples, filtered, {});
    download(setup_.launches, filtered, results_[0]).wait();
  }
  return results_[0];
}

std::span<const float> HostFir::run_overlapped(std::size_t blocks) {
  struct Slot {
    cl::Buffer samples;
    cl::Buffer filtered;
    cl::Event done{};
  };
  std::vector<Slot> ring;
  while (ring.size() < slots) {
    ring.push_back({make_floats(setup_, block_.size()), make_floats(setup_, results_[0].size())});
  }
  for (std::size_t block = 0; block < blocks; ++block) {
    Slot& slot = ring[block % slots];
    if (block >= slots) {
      slot.done.wait();
    }
    const cl::Event uploaded = upload(setup_.uploads, block_, slot.samples);
    const cl::Event launched = launch(slot.samples, slot.filtered, {uploaded});
    slot.done = download(setup_.downloads, slot.filtered, results_.at(block % slots), {launched});
  }
  setup_.downloads.finish();
  return results_.at((blocks - 1) % slots);
}

HostLu::HostLu(HostSetup setup, std::span<const float> matrix, std::size_t side)
    : setup_(std::move(setup)),
      choose_pivot_(setup_.program, "choose_pivot"),
      normalise_(setup_.program, "normalise_and_retire"),
      eliminate_(setup_.program, "eliminate"),
      matrix_(matrix),
      side_(side),
      factors_(matrix.size()),
      order_(side) {}

std::span<const float> HostLu::run() {
  const cl::CommandQueue& queue = setup_.launches;
  cl::Buffer matrix = make_floats(setup_, matrix_.size());
  cl::Buffer rest = make_floats(setup_, matrix_.size());
  const cl::Buffer factors = make_floats(setup_, matrix_.size());
  const cl::Buffer multipliers = make_floats(setup_, side_);
  const cl::Buffer order(setup_.context, CL_MEM_READ_WRITE, side_ * sizeof(cl_int));
  const cl::Buffer pivot(setup_.context, CL_MEM_READ_WRITE, sizeof(cl_int));
  upload(queue, matrix_, matrix);
  const auto side = static_cast<cl_long>(side_);
  for (cl_long column = 0; column < side; ++column) {
    set_arguments(choose_pivot_, matrix, pivot, column, side);
    queue.enqueueNDRangeKernel(choose_pivot_, cl::NullRange, 64, 64);
    set_arguments(normalise_, matrix, pivot, multipliers, order, factors, column, side);
    queue.enqueueNDRangeKernel(normalise_, cl::NullRange, rounded_up(side_, 64), 64);
    if (const auto left = static_cast<std::size_t>(side - column - 1); left > 0) {
      set_arguments(eliminate_, matrix, pivot, multipliers, rest, column, side);
      queue.enqueueNDRangeKernel(eliminate_, cl::NullRange,
                                 {rounded_up(left, 64), rounded_up(left, 4)}, {64, 4});
    }
    std::swap(matrix, rest);
  }
  download(queue, factors, factors_);
  download(queue, order, order_).wait();
  return factors_;
}

HostRecursion::HostRecursion(HostSetup setup, std::span<const float> signal)
    : setup_(std::move(setup)),
      kernel_(setup_.program, "recur"),
      signal_(signal),
      result_(signal.size()) {}

std::span<const float> HostRecursion::run(std::size_t iterations) {
  const cl::CommandQueue& queue = setup_.launches;
  const cl::Buffer signal = make_floats(setup_, signal_.size());
  const std::array guesses{make_floats(setup_, signal_.size()),
                           make_floats(setup_, signal_.size())};
  upload(queue, signal_, signal);
  for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
    const cl::Buffer& last = iteration == 0 ? signal : guesses.at((iteration - 1) % 2);
    set_arguments(kernel_, signal, last, guesses.at(iteration % 2));
    queue.enqueueNDRangeKernel(kernel_, cl::NullRange, signal_.size(), 256);
  }
  download(queue, guesses.at((iterations - 1) % 2), result_).wait();
  return result_;
}

}  // namespace tagflow::bench

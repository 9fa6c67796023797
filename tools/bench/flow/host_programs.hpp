#pragma once

// The peers: OpenCL programs written by hand, for the very kernels that the flow-models have. Each
// builds them when it is made, and keeps its results in memory that it has touched before. `run`
// makes its device buffers, does the job, and returns the last result.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace tagflow::bench {

struct HostSetup {
  cl::Context context;
  cl::Program program;
  cl::CommandQueue uploads;
  cl::CommandQueue launches;
  cl::CommandQueue downloads;
};

HostSetup set_up_host(const std::string& device_name, const std::string& source);

class HostFir {
 public:
  HostFir(HostSetup setup, const std::vector<double>& taps, std::span<const float> block);

  /// One block at a time, with one queue and one pair of buffers.
  std::span<const float> run_in_turn(std::size_t blocks);
  /// With three queues and three pairs.
  std::span<const float> run_overlapped(std::size_t blocks);

 private:
  static constexpr std::size_t slots = 3;

  cl::Event launch(const cl::Buffer& samples, const cl::Buffer& filtered,
                   const std::vector<cl::Event>& after);

  HostSetup setup_;
  cl::Kernel kernel_;
  cl::Buffer taps_;
  std::span<const float> block_;
  std::array<std::vector<float>, slots> results_;
};

/// With swap and remap.
class HostLu {
 public:
  HostLu(HostSetup setup, std::span<const float> matrix, std::size_t side);

  std::span<const float> run();

 private:
  HostSetup setup_;
  cl::Kernel choose_pivot_;
  cl::Kernel normalise_;
  cl::Kernel eliminate_;
  std::span<const float> matrix_;
  std::size_t side_;
  std::vector<float> factors_;
  std::vector<std::int32_t> order_;
};

/// With swap. Its first guess is the signal itself.
class HostRecursion {
 public:
  HostRecursion(HostSetup setup, std::span<const float> signal);

  std::span<const float> run(std::size_t iterations);

 private:
  HostSetup setup_;
  cl::Kernel kernel_;
  std::span<const float> signal_;
  std::vector<float> result_;
};

}  // namespace tagflow::bench

#include "opencl/driver_calls.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <tagflow/interpreter/roll_call.hpp>

#include <array>
#include <bit>
#include <mutex>
#include <numeric>
#include <string_view>

#include "conformance/fixture.hpp"

namespace tagflow::testing {
namespace {

std::mutex calls_mutex;
DriverCalls calls_here;

void count(std::int64_t DriverCalls::* counter, std::int64_t amount = 1) {
  const std::scoped_lock lock(calls_mutex);
  calls_here.*counter += amount;
}

bool is_on_worker() {
  std::array<char, 16> name{};
  pthread_getname_np(pthread_self(), name.data(), name.size());
  return std::string_view(name.data()) == "tagflow worker";
}

}  // namespace

DriverCalls calls_during(const std::function<void()>& action) {
  using Counts = std::array<std::int64_t, sizeof(DriverCalls) / sizeof(std::int64_t)>;
  const auto take = [](tagflow::detail::Seat /*seat*/) {
    const std::scoped_lock lock(calls_mutex);
    return std::bit_cast<Counts>(std::exchange(calls_here, {}));
  };
  take({});
  action();
  Counts totals{};
  tagflow::detail::Engine& engine = tagflow::detail::RuntimeAccess::engine(runtime());
  for (const Counts& counts : tagflow::detail::ask_every_rank<Counts>(engine, "calls", take)) {
    std::ranges::transform(totals, counts, totals.begin(), std::plus());
  }
  return std::bit_cast<DriverCalls>(totals);
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {

decltype(clBuildProgram) __real_clBuildProgram;
decltype(clCreateBuffer) __real_clCreateBuffer;
decltype(clEnqueueCopyBuffer) __real_clEnqueueCopyBuffer;
decltype(clEnqueueMapBuffer) __real_clEnqueueMapBuffer;
decltype(clEnqueueNDRangeKernel) __real_clEnqueueNDRangeKernel;
decltype(clEnqueueReadBuffer) __real_clEnqueueReadBuffer;
decltype(clEnqueueWriteBuffer) __real_clEnqueueWriteBuffer;

cl_int __wrap_clBuildProgram(cl_program program, cl_uint count_of_devices,
                             const cl_device_id* devices, const char* options,
                             void (*notify)(cl_program, void*), void* data) {
  count(&DriverCalls::builds);
  count(&DriverCalls::builds_on_workers, is_on_worker() ? 1 : 0);
  return __real_clBuildProgram(program, count_of_devices, devices, options, notify, data);
}

cl_mem __wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                             cl_int* error) {
  count(&DriverCalls::buffers);
  count(&DriverCalls::buffer_bytes, static_cast<std::int64_t>(size));
  count(&DriverCalls::uploads, host != nullptr ? 1 : 0);
  return __real_clCreateBuffer(context, flags, size, host, error);
}

cl_int __wrap_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                  std::size_t from_offset, std::size_t to_offset, std::size_t size,
                                  cl_uint waits, const cl_event* awaited, cl_event* event) {
  count(&DriverCalls::other_copies);
  return __real_clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, waits, awaited,
                                    event);
}

void* __wrap_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                cl_map_flags flags, std::size_t offset, std::size_t size,
                                cl_uint waits, const cl_event* awaited, cl_event* event,
                                cl_int* error) {
  count(&DriverCalls::other_copies);
  return __real_clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, waits, awaited,
                                   event, error);
}

cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                     const std::size_t* offset, const std::size_t* work,
                                     const std::size_t* group, cl_uint waits,
                                     const cl_event* awaited, cl_event* event) {
  count(&DriverCalls::launches);
  count(&DriverCalls::work_items, static_cast<std::int64_t>(std::accumulate(
                                      work, work + dimensions, std::size_t{1}, std::multiplies())));
  return __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, work, group, waits,
                                       awaited, event);
}

cl_int __wrap_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                  std::size_t offset, std::size_t size, void* host, cl_uint waits,
                                  const cl_event* awaited, cl_event* event) {
  count(&DriverCalls::downloads);
  count(&DriverCalls::blocking_copies, blocks);
  return __real_clEnqueueReadBuffer(queue, buffer, blocks, offset, size, host, waits, awaited,
                                    event);
}

cl_int __wrap_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                   std::size_t offset, std::size_t size, const void* host,
                                   cl_uint waits, const cl_event* awaited, cl_event* event) {
  count(&DriverCalls::uploads);
  count(&DriverCalls::blocking_copies, blocks);
  return __real_clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, host, waits, awaited,
                                     event);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace tagflow::testing

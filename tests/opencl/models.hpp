#pragma once

// Each new source takes a driver up to a second to build, so the cases share these.

#include <tagflow/opencl.hpp>

#include <ranges>
#include <string>
#include <vector>

#include "conformance/fixture.hpp"

namespace tagflow::testing {

using namespace opencl;
// That brings in a second `detail`, which the headers of other suites do not expect.
namespace detail = tagflow::detail;  // NOLINT(misc-unused-alias-decls)

using Row = std::vector<int>;
using Rows = std::vector<Row>;
using Numbers = DeviceArray<int>;

inline constexpr const char* test_kernels = R"(
  kernel void affine(global const int* x, global int* y, int x_size, int times, int plus) {
    const int i = get_global_id(0);
    if (i < x_size) y[i] = x[i] * times + plus;
  }
  kernel void sum(global const int* a, global const int* b, global int* total, int a_size) {
    const int i = get_global_id(0);
    if (i < a_size) total[i] = a[i] + b[i];
  }
)";

inline Launch launch_of(std::string kernel, Formula work) {
  return {.kernel = std::move(kernel), .work = {std::move(work)}, .work_group = {8}};
}

/// y = x * times + plus.
inline FlowModel affine(std::string name, double times, double plus) {
  return {.name = std::move(name),
          .source = test_kernels,
          .constants = {{"times", {times}}, {"plus", {plus}}},
          .inputs = {{"x", ElementType::int32}},
          .outputs = {{"y", ElementType::int32}},
          .launches = {launch_of("affine", "x_size")}};
}

/// total = a + b.
inline FlowModel sum(std::string name = "sum") {
  return {.name = std::move(name),
          .source = test_kernels,
          .inputs = {{"a", ElementType::int32}, {"b", ElementType::int32}},
          .outputs = {{"total", ElementType::int32}},
          .launches = {launch_of("sum", "a_size")}};
}

/// Adds 1 in each iteration.
inline FlowModel counter(Formula iterations) {
  FlowModel model = affine("count", 1, 1);
  model.iterations = std::move(iterations);
  model.swaps = {{.output = "y", .input = "x"}};
  return model;
}

inline MetaPipeline running_total() {
  return {.name = "running total",
          .stages = {{sum()}},
          .entrances = {"sum.a"},
          .init_once = {{.from = "sum.total", .to = "sum.b"}},
          .exits = {"sum.total"}};
}

inline void affine_on_cpu(const CpuLaunch& launch) {
  const auto times = static_cast<int>(launch.constant("times").front());
  const auto plus = static_cast<int>(launch.constant("plus").front());
  std::ranges::transform(launch.input<int>("x"), launch.output<int>("y").begin(),
                         [=](int x) { return (x * times) + plus; });
}

/// Row r holds 100 r, 100 r + 1, ...
inline Rows make_rows(int count, std::size_t length) {
  Rows rows;
  for (int row = 0; row < count; ++row) {
    Row& numbers = rows.emplace_back(length);
    std::iota(numbers.begin(), numbers.end(), 100 * row);
  }
  return rows;
}

inline Rows mapped(Rows rows, int times, int plus) {
  for (Row& row : rows) {
    std::ranges::transform(row, row.begin(), [=](int x) { return (x * times) + plus; });
  }
  return rows;
}

inline auto collect_rows(Rows& rows) {
  return sink("rows", [&rows](const Numbers& numbers) { rows.push_back(numbers.to_vector()); });
}

/// What a sink gets, on rank 0, when `body` is given `items`.
template <class Item, class Body>
Rows rows_from(std::vector<Item> items, Body body) {
  Rows rows;
  runtime().run(pipeline(from(std::move(items)), std::move(body), collect_rows(rows)));
  return rows;
}

inline std::vector<Rank> ranks_with_device() {
  std::vector<Rank> ranks;
  for (Rank rank = 0; const RankDevices& found : list_devices(runtime())) {
    if (!found.devices.empty()) {
      ranks.push_back(rank);
    }
    ++rank;
  }
  return ranks;
}

inline void check_says(const std::string& message, const char* words) {
  CHECK(doctest::String(message.c_str()) == doctest::Contains(words));
}

/// The error that it gives for three rows of three.
template <class Description>
std::string refusal_of(Description description) {
  return failure_of(pipeline(from(make_rows(3, 3)), flow(std::move(description)),
                             [](const std::vector<AnyArray>& /*arrays*/) {}))
      .what();
}

}  // namespace tagflow::testing

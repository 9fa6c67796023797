#include <ranges>

#include "opencl/models.hpp"

namespace tagflow::testing {
namespace {

TEST_CASE("a flow-model gives what a plain loop does, for items of any length") {
  Rows rows;
  for (const std::size_t length : {5U, 0U, 1U, 8U, 5U, 100'000U, 0U, 9U, 5U}) {
    rows.push_back(make_rows(static_cast<int>(rows.size()) + 1, length).back());
  }
  CHECK(rows_from(rows, flow<int>(affine("map", 3, -7))) == on_rank_0(mapped(rows, 3, -7)));
}

TEST_CASE("instructions go only to ranks with a device, and to all of those") {
  const std::vector<Rank> fit = ranks_with_device();
  Rows rows;
  const Report report = runtime().run(
      pipeline(from(make_rows(40, 70'000)), flow<int>(affine("map", 2, 1)), collect_rows(rows)));
  CHECK(rows == on_rank_0(mapped(make_rows(40, 70'000), 2, 1)));
  // In the simulator a device takes no time, so few ranks are enough.
  const bool needs_all = overlaps_ages() && !is_simulated();
  for (Rank rank = 0; const std::uint64_t fired : firings(report, "map")) {
    const bool is_fit = std::ranges::count(fit, rank++) > 0;
    CHECK((is_fit ? fired > 0 || !needs_all : fired == 0));
  }
}

TEST_CASE("flow-models nest in farms, data farms, branches and loops") {
  const Rows rows = make_rows(12, 3);
  const auto append = [](Row total, const Numbers& part) {
    std::ranges::copy(part.view(), std::back_inserter(total));
    return total;
  };
  const auto parts = data_farm(flow<int>(affine("part", 2, 0)), Row(), append);
  const Rows doubled = mapped(rows, 2, 0);
  const auto joined = std::views::join(doubled);
  CHECK(call(runtime(), parts, rows) == Row(joined.begin(), joined.end()));

  const auto is_small = [](const Numbers& numbers) { return numbers.view().front() < 500; };
  const auto grow = loop_while(is_small, flow<int>(affine("grow", 1, 100)));
  const auto body = branch(is_small, grow, flow<int>(affine("negate", -1, 0)));
  Rows expected = mapped(rows, -1, 0);
  std::fill_n(expected.begin(), 5, rows[5]);
  CHECK(rows_from(rows, farm(pipeline(flow<int>(affine("same", 1, 0)), body))) ==
        on_rank_0(expected));
}

TEST_CASE("a flow-model can follow a filter and a new stream, and be called as a module") {
  const auto is_even = [](const Row& row) { return row.front() % 200 == 0; };
  const auto twice = [](const Row& row) { return Rows{row, row}; };
  const auto body = pipeline(flat_map(twice), filter(is_even), flow<int>(affine("map", 1, 1)));
  CHECK(rows_from(make_rows(3, 1), body) == on_rank_0(Rows{{1}, {1}, {201}, {201}}));
  if (!is_simulated()) {
    Module<Row, Numbers> module(runtime(), flow<int>(affine("map", 2, 0)));
    if (runtime().rank() == 0) {
      CHECK(module.call({1, 2}).to_vector() == Row{2, 4});
    }
  }
}

TEST_CASE("kernels get shapes, the age, and constants in their own types") {
  const FlowModel model{
      .name = "survey",
      .source = R"(
        kernel void turn(global const uchar* cells, global double* turned, global long* spare,
                         constant short* weights, int cells_width, ushort cells_height) {
          const int x = get_global_id(0), y = get_global_id(1);
          turned[x + cells_height * y] = cells[y + cells_width * x] * weights[y];
          spare[0] = 77;
        }
        kernel void tell(global float* facts, global const long* spare, float step, float3 colour,
                         ulong age, int weights_size) {
          facts[0] = step; facts[1] = colour.z; facts[2] = age; facts[3] = weights_size;
          facts[4] = spare[0];
        })",
      .constants = {{"weights", {1, -1, 10}}, {"step", {0.5}}, {"colour", {1, 2, 3}}},
      .inputs = {{"cells", ElementType::uint8}},
      .outputs = {{"turned", ElementType::float64, {"cells_height", "cells_width"}},
                  {.name = "facts", .shape = {"turned_size"}, .initial = -1}},
      .scratch = {{"spare", ElementType::int64, {1}}},
      .launches = {{"turn"}, {"tell", {1}}}};
  using Results = std::tuple<DeviceArray<double>, DeviceArray<float>>;
  const DeviceArray<std::uint8_t> cells({3, 2}, std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6});
  const auto results = results_of<Results>(std::vector(2, cells), flow<double, float>(model));
  CHECK(results.size() == on_rank_0(std::size_t{2}));
  for (float age = 0; const auto& [turned, facts] : results) {
    CHECK(turned.shape() == Shape{2, 3});
    CHECK(turned.to_vector() == std::vector<double>{1, 4, -2, -5, 30, 60});
    CHECK(facts.to_vector() == std::vector<float>{0.5, 3, age++, 3, 77, -1});
  }
}

TEST_CASE("a group that the source prescribes need not be given again") {
  FlowModel model = affine("grouped", 1, 0);
  model.source = R"(kernel __attribute__((reqd_work_group_size(4, 1, 1)))
                    void grouped(global int* y, int y_size) {
                      if (get_global_id(0) < y_size) y[get_global_id(0)] = get_local_id(0);
                    })";
  model.launches.clear();
  CHECK(rows_from(make_rows(1, 6), flow<int>(model)) == on_rank_0(Rows{{0, 1, 2, 3, 0, 1}}));
}

TEST_CASE("an item's arrays may come as a pair, a tuple or a list") {
  const Row row{1, 2};
  const Numbers tens(Row{10, 20});
  const Rows expected = on_rank_0(Rows{{11, 22}});
  CHECK(rows_from(std::vector{std::pair(row, tens)}, flow<int>(sum())) == expected);
  CHECK(rows_from(std::vector{std::tuple(tens.untyped(), row)}, flow<int>(sum())) == expected);
  const std::vector<std::vector<AnyArray>> lists{{tens.untyped(), Numbers(row).untyped()}};
  CHECK(rows_from(lists, flow<int>(sum())) == expected);
}

TEST_CASE("what a kernel never writes is zero, whatever has been on the device before") {
  FlowModel half = affine("half", 1, 0);
  half.launches = {launch_of("affine", 8)};
  Rows expected = mapped(make_rows(20, 16), 1, 5);
  for (Row& row : expected) {
    std::fill(row.begin() + 8, row.end(), 0);
  }
  CHECK(rows_from(make_rows(20, 16), pipeline(flow<int>(affine("all", 1, 5)), flow<int>(half))) ==
        on_rank_0(expected));
}

TEST_CASE("any number of iterations will do, and none changes its input") {
  Rows expected;
  for (int age = 0; const Row& row : make_rows(6, 9)) {
    expected.push_back(mapped({row}, 2, age++).front());
  }
  const auto counted_and_not = make_skeleton([](const auto& rows) {
    const auto arrays = rows | flow<int>(affine("same", 1, 0));
    return zip(arrays | flow<int>(counter("age")), arrays) | flow<int>(sum());
  });
  CHECK(rows_from(make_rows(6, 9), farm(counted_and_not)) == on_rank_0(expected));
}

}  // namespace
}  // namespace tagflow::testing

#include "opencl/driver_calls.hpp"
#include "opencl/models.hpp"

namespace tagflow::testing {
namespace {

FlowModel with_both_bodies(FlowModel model, Processor processor) {
  model.cpu = affine_on_cpu;
  model.processor = processor;
  return model;
}

TEST_CASE("either body can be chosen, and they agree for any number of iterations") {
  const Rows rows = make_rows(6, 9);
  Rows expected;
  for (int age = 0; const Row& row : rows) {
    expected.push_back(mapped({row}, 1, age++).front());
  }
  for (const auto& [processor, launches] :
       {std::pair(Processor::cpu, 0), {Processor::opencl, 15}}) {
    const auto body = flow<int>(with_both_bodies(counter("age"), processor));
    CHECK(calls_during([&] { CHECK(rows_from(rows, body) == on_rank_0(expected)); }).launches ==
          launches);
  }
}

TEST_CASE("a node with both bodies tries each, and needs no device") {
  const Rows rows = make_rows(100, 9);
  const FlowModel model = with_both_bodies(affine("map", 2, 1), Processor::automatic);
  const auto run_on = [&](Rank rank, const FlowModel& chosen) {
    const auto body = on_rank(rank, pipeline(flow<int>(chosen), flow<int>(chosen)));
    return calls_during([&] { CHECK(rows_from(rows, body) == on_rank_0(mapped(rows, 4, 3))); });
  };
  const DriverCalls mixed = run_on(ranks_with_device().front(), model);
  CHECK(mixed.launches > 0);
  CHECK(mixed.launches < 200);

  FlowModel demanding = model;
  demanding.needs.extensions = {"cl_none_such"};
  CHECK(run_on(runtime().ranks() - 1, demanding).launches == 0);
}

TEST_CASE("a CPU body is told of a wrong name or type") {
  FlowModel model = with_both_bodies(affine("map", 1, 0), Processor::cpu);
  model.cpu = [](const CpuLaunch& launch) { launch.input<float>("x"); };
  CHECK(refusal_of(model).ends_with(R"(input "x" holds int, but its CPU body asks for float)"));
  model.cpu = [](const CpuLaunch& launch) { launch.output<int>("x"); };
  CHECK(refusal_of(model).ends_with(R"(asks for the output "x", which it does not have)"));
}

}  // namespace
}  // namespace tagflow::testing

#include <csignal>
#include <cstdlib>

#include "opencl/models.hpp"

namespace tagflow::testing {
namespace {

using doctest::Contains;

TEST_CASE("a model that no rank has a device for is refused") {
  FlowModel model = affine("map", 1, 0);
  model.needs.extensions = {"cl_none_such"};
  const std::string message = refusal_of(model);
  CHECK(message.starts_with(runtime().ranks() == 1 ? R"(node "map" cannot run: )"
                                                   : R"(node "map" can run on no rank: )"));
  check_says(message, "lacks cl_none_such");
}

TEST_CASE("TAGFLOW_OPENCL_DEVICE chooses among the devices") {
  const char* variable = "TAGFLOW_OPENCL_DEVICE";
  const std::vector<Rank> fit = ranks_with_device();
  const DeviceInfo device = list_devices(runtime())[static_cast<std::size_t>(fit[0])].devices[0];
  for (const std::string& selection :
       {device.name.substr(1), std::string(to_string(device.kind))}) {
    setenv(variable, selection.c_str(), 1);
    CHECK(ranks_with_device() == fit);
  }
  setenv(variable, "abacus", 1);
  check_says(refusal_of(affine("map", 1, 0)), "DEVICE=abacus matches no device");
  setenv(variable, "none", 1);
  CHECK(refusal_of(affine("map", 1, 0))
            .ends_with(": TAGFLOW_OPENCL_DEVICE=none rules out every OpenCL device"));
  unsetenv(variable);
}

TEST_CASE("a driver leaves the program's signal handlers as they were") {
  rows_from(Rows{{1}}, flow<int>(affine("map", 1, 0)));
  // The test framework has handlers for the usual ones.
  for (const int signal : {SIGHUP, SIGUSR1, SIGUSR2}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    CHECK((action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN));
  }
}

TEST_CASE("a pin to a rank without a device is refused") {
  const std::vector<RankDevices> ranks = list_devices(runtime());
  for (Rank rank = 0; const RankDevices& found : ranks) {
    if (found.devices.empty()) {
      const std::string message = "node \"map\" is pinned to rank " + std::to_string(rank) +
                                  ", but cannot run there: there is no OpenCL platform";
      CHECK_THROWS_WITH(rows_from(Rows(), on_rank(rank, flow<int>(affine("map", 1, 0)))),
                        Contains(message.c_str()));
    }
    CHECK(found.devices.empty() != found.problem.empty());
    ++rank;
  }
}

TEST_CASE("a kernel that does not compile is refused with its build log, even beside a CPU body") {
  FlowModel model = affine("broken", 1, 0);
  model.source = "\nkernel void affine(global int* y) {\n  y[0] = undeclared;\n}";
  model.cpu = affine_on_cpu;
  const std::string message = refusal_of(model);
  CHECK(message.starts_with("node \"broken\" failed to start on rank " +
                            std::to_string(ranks_with_device().front()) +
                            ": its source does not compile for "));
  check_says(message, "source:3:10");
  check_says(message, "undeclared");
}

TEST_CASE("items and results must have the types of the ports") {
  CHECK_THROWS_WITH(rows_from(std::vector<std::vector<float>>(), flow<int>(affine("map", 1, 0))),
                    R"(flow-model "map": input "x" holds int, but the item has float)");
  CHECK_THROWS_WITH(call(runtime(), flow<float>(affine("map", 1, 0)), Row()),
                    R"(flow-model "map": output "y" holds int, but flow<...> asks for float)");
  CHECK(refusal_of(sum()) ==
        R"(flow-model "sum": it has 2 inputs ("a", "b"), but the item has 1 array)");
  const std::vector<AnyArray> items{Numbers().untyped(), DeviceArray<double>().untyped()};
  CHECK_THROWS_WITH(rows_from(items, flow<int>(affine("map", 1, 0))), Contains("at age 1 on rank"));
}

TEST_CASE("a buffer over the device's limit fails its age, and the runtime goes on") {
  FlowModel model = affine("greedy", 1, 0);
  model.outputs.front().shape = {"x_size", "1 + age / 2 * 1000000000000"};
  const std::string message = refusal_of(model);
  CHECK(message.starts_with("node \"greedy\" failed at age 2 on rank "));
  check_says(message, "\"y\" needs 12000000000012 bytes, but a buffer on ");

  model.cpu = affine_on_cpu;
  model.processor = Processor::cpu;
  check_says(refusal_of(model), "\"y\" needs 12000000000012 bytes, but the host has ");
  CHECK(rows_from(Rows{{1}}, flow<int>(affine("map", 1, 1))) == on_rank_0(Rows{{2}}));
}

TEST_CASE("each mistake in a model is named") {
  const auto with_kernel = [](const char* kernel) {
    return [kernel](FlowModel& model) {
      model.source = R"(
        typedef int number;
        kernel void writes_input(global int* x) {}
        kernel void takes_local(local int* y) {}
        kernel void hides_type(global number* y) {}
        kernel void takes_vectors(global int4* y) {}
        kernel void hoards(global int* y) {
          local int hoard[1 << 28];
          hoard[get_local_id(0)] = 1;
          barrier(CLK_LOCAL_MEM_FENCE);
          y[0] = hoard[y[1]];
        }
        kernel void port_by_value(int y) {})";
      model.launches = {{kernel}};
    };
  };
  using Change = std::function<void(FlowModel&)>;
  const std::vector<std::pair<Change, const char*>> mistakes{
      {[](FlowModel& model) { model.outputs[0].type = ElementType::uint32; },
       R"(kernel "affine": port "y" holds uint, but the parameter points to int)"},
      {[](FlowModel& model) { model.constants.pop_back(); }, R"("plus" matches nothing)"},
      {[](FlowModel& model) { model.constants[1].values = {0.5}; },
       R"("plus" has the value 0.5, which the type int cannot hold)"},
      {[](FlowModel& model) { model.constants[1].values = {1, 2}; }, R"("plus" has 2 values)"},
      {[](FlowModel& model) { model.constants[1].name = "x_size"; }, "has two meanings"},
      {[](FlowModel& model) { model.inputs[0].name = "x y"; }, "cannot be a kernel's parameter"},
      {[](FlowModel& model) { model.launches = {}; }, R"(its source has no kernel "map")"},
      {[](FlowModel& model) { model.launches[0].work_group = {1 << 20}; },
       "its work-group is 1048576"},
      {[](FlowModel& model) { model.launches[0].work_group = {0}; }, "its work-group is 0"},
      {[](FlowModel& model) { model.outputs[0].shape = {"y_size"}; }, "before that has a value"},
      {[](FlowModel& model) { model.outputs[0].shape = {"x_size - 4"}; }, "gives -1"},
      {[](FlowModel& model) { model.swaps = {{"x", "y"}}; }, R"(a swap names the output "x")"},
      {[](FlowModel& model) { model.processor = Processor::cpu; }, "it has no CPU body"},
      {[](FlowModel& model) {
         model.outputs[0].shape = {1, 3};
         model.launches[0].work.clear();
       },
       "only the first row of 1x3"},
      {with_kernel("writes_input"), R"(input "x" must be a pointer to const)"},
      {with_kernel("takes_local"), "is local memory"},
      {with_kernel("hides_type"), "has the type number"},
      {with_kernel("takes_vectors"), R"(needs its work, such as "y_size / 4")"},
      {with_kernel("hoards"), "bytes of local memory"},
      {with_kernel("port_by_value"), "must be a pointer"}};
  for (const auto& [change, words] : mistakes) {
    FlowModel model = affine("map", 1, 0);
    change(model);
    check_says(refusal_of(model), words);
  }
}

TEST_CASE("ranks that disagree on a program with flow-models are refused" *
          doctest::test_suite("live")) {
  if (runtime().ranks() > 1) {
    check_says(refusal_of(affine("map " + std::to_string(runtime().rank()), 1, 0)),
               "started a different program");
  }
}

}  // namespace
}  // namespace tagflow::testing

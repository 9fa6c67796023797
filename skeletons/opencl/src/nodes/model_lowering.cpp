#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/opencl/flow.hpp>

#include <memory>
#include <utility>

#include "model/refusal.hpp"
#include "model/signature.hpp"
#include "nodes/model_node.hpp"

namespace tagflow::opencl::detail {
namespace {

class ModelKernel final : public Kernel {
 public:
  ModelKernel(std::shared_ptr<ModelRunner> runner, Boundary boundary)
      : runner_(std::move(runner)), boundary_(std::move(boundary)) {}

  void fire(Inputs inputs, Outputs& outputs, Firing& firing) override {
    const std::vector<Destination> destinations(runner_->blueprint().model().outputs.size(),
                                                OffloadingFiring::of(firing).destination_of(0));
    const Arrays arrays = boundary_.unpack(inputs.front());
    outputs.push_back(boundary_.pack(runner_->fire(arrays, destinations, firing)));
  }

 private:
  std::shared_ptr<ModelRunner> runner_;
  Boundary boundary_;
};

void check_ports(const FlowModel& model, const Boundary& boundary) {
  std::vector<InputPort> outputs;
  outputs.reserve(model.outputs.size());
  for (const OutputPort& output : model.outputs) {
    outputs.push_back({output.name, output.type});
  }
  about<Error>("flow-model", model.name, [&] { check_boundary(boundary, model.inputs, outputs); });
}

}  // namespace

Outlet add_flow(const Site& site, FlowModel model) {
  const auto runner = std::make_shared<ModelRunner>(std::move(model));
  check_ports(runner->blueprint().model(), site.boundary);
  Node node = model_node(runner->blueprint().model().name, runner);
  node.inputs = {item_input(site)};
  node.outputs = {site.boundary.given};
  node.kernel = std::make_unique<ModelKernel>(runner, site.boundary);
  return {site.graph.add(std::move(node))};
}

}  // namespace tagflow::opencl::detail

#include "nodes/pipeline_kernels.hpp"

#include <tagflow/skeletons/stream/detail/typed_kernel.hpp>

#include <utility>

#include "arrays/host_arrays.hpp"
#include "model/refusal.hpp"
#include "model/signature.hpp"
#include "nodes/seed.hpp"

namespace tagflow::opencl::detail {
namespace {

using tagflow::detail::append;

template <class Fire>
std::unique_ptr<Kernel> kernel_of(Fire fire) {
  return std::make_unique<tagflow::detail::PlainKernel<Fire>>(std::move(fire));
}

class StageKernel final : public Kernel {
 public:
  StageKernel(std::shared_ptr<ModelRunner> runner, const WiredStage& stage,
              std::vector<std::size_t> outputs, bool ticks)
      : runner_(std::move(runner)), outputs_(std::move(outputs)), ticks_(ticks) {
    for (const Feed& feed : stage.feeds) {
      Supply supply{.has_edge = feed.tap.has_value()};
      if (feed.init_once != nullptr) {
        supply.seed = about("init-once port", feed.init_once->to, [&] {
          return std::make_unique<Seed>(runner_->blueprint(), stage.feeds, supplies_.size());
        });
      }
      supplies_.push_back(std::move(supply));
    }
  }

  void fire(Inputs inputs, Outputs& outputs, Firing& firing) override {
    std::vector<bool> downloads(runner_->blueprint().model().outputs.size());
    for (std::uint32_t edge = 0; const std::size_t output : outputs_) {
      downloads[output] = OffloadingFiring::of(firing).is_bound_for_host(edge++);
    }
    Arrays results = runner_->fire(gather(inputs, firing.age()), downloads, firing);
    for (const std::size_t output : outputs_) {
      append(outputs, std::move(results[output]));
    }
    if (ticks_) {
      append(outputs, Tick());
    }
  }

 private:
  struct Supply {
    bool has_edge = false;
    /// Null unless the input is init-once.
    std::unique_ptr<Seed> seed{};
  };

  Arrays gather(Inputs inputs, Age age) const {
    Arrays arrays;
    std::vector<std::size_t> unset;
    for (auto token = inputs.begin(); const Supply& supply : supplies_) {
      Remembered array;
      if (supply.has_edge) {
        array = supply.seed ? token->read<Remembered>() : token->read<AnyArray>();
        ++token;
      }
      if (!array) {
        unset.push_back(arrays.size());
      }
      arrays.push_back(array.value_or(AnyArray()));
    }
    for (const std::size_t input : unset) {
      arrays[input] = supplies_[input].seed->array(arrays, age);
    }
    return arrays;
  }

  std::shared_ptr<ModelRunner> runner_;
  /// By input.
  std::vector<Supply> supplies_;
  std::vector<std::size_t> outputs_;
  bool ticks_;
};

}  // namespace

std::unique_ptr<Kernel> entrance_kernel(const Boundary& boundary, std::vector<InputPort> entrances,
                                        bool ticks) {
  return kernel_of([unpack = boundary.unpack, entrances = std::move(entrances), ticks](
                       Inputs inputs, Outputs& outputs, Firing& /*firing*/) {
    Arrays arrays = unpack(inputs.front());
    check_inputs(entrances, arrays);
    for (AnyArray& array : arrays) {
      append(outputs, std::move(array));
    }
    if (ticks) {
      append(outputs, Tick());
    }
  });
}

std::unique_ptr<Kernel> stage_kernel(std::shared_ptr<ModelRunner> runner, const WiredStage& stage,
                                     std::vector<std::size_t> outputs, bool ticks) {
  return std::make_unique<StageKernel>(std::move(runner), stage, std::move(outputs), ticks);
}

std::unique_ptr<Kernel> delay_kernel() {
  return kernel_of([last = Remembered()](Inputs inputs, Outputs& outputs, Firing&) mutable {
    append(outputs, std::exchange(last, inputs.front().read<AnyArray>()));
  });
}

std::unique_ptr<Kernel> feedback_kernel() {
  return kernel_of([last = Remembered()](Inputs inputs, Outputs& outputs, Firing&) mutable {
    // An age without an item returns nothing, and the array waits here for the next.
    if (const Value& returned = inputs[1]; returned.has_value()) {
      last = returned.read<AnyArray>();
    }
    if (Value& tick = inputs[0]; tick.has_value()) {
      append(outputs, last);
    } else {
      outputs.push_back(std::move(tick));
    }
  });
}

std::unique_ptr<Kernel> exit_kernel(const Boundary& boundary, std::size_t exits) {
  return kernel_of([pack = boundary.pack, exits](Inputs inputs, Outputs& outputs, Firing& firing) {
    Arrays arrays;
    for (const Value& token : inputs.first(exits)) {
      arrays.push_back(token.read<AnyArray>());
    }
    if (OffloadingFiring::of(firing).is_bound_for_host(0)) {
      download_all(arrays, firing);
    }
    outputs.push_back(pack(std::move(arrays)));
  });
}

}  // namespace tagflow::opencl::detail

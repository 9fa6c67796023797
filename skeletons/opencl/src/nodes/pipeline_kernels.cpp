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
using tagflow::detail::ParcelReader;
using tagflow::detail::ParcelWriter;
using tagflow::detail::Persistence;

template <class Fire>
std::unique_ptr<Kernel> kernel_of(Fire fire) {
  return std::make_unique<tagflow::detail::PlainKernel<Fire>>(std::move(fire));
}

class StageKernel final : public Kernel {
 public:
  StageKernel(std::shared_ptr<ModelRunner> runner, const WiredStage& stage,
              std::vector<std::size_t> outputs, bool ticks)
      : runner_(std::move(runner)), outputs_(std::move(outputs)), ticks_(ticks) {
    for (std::size_t edge = 0; const Feed& feed : stage.feeds) {
      Supply supply{.has_edge = feed.tap.has_value(), .edge = edge};
      edge += supply.has_edge ? 1 : 0;
      if (feed.init_once != nullptr) {
        supply.seed = about("init-once port", feed.init_once->to, [&] {
          return std::make_unique<Seed>(runner_->blueprint(), stage.feeds, supplies_.size());
        });
      }
      supplies_.push_back(std::move(supply));
    }
  }

  void fire(Inputs inputs, Outputs& outputs, Firing& firing) override {
    std::vector<Destination> destinations(runner_->blueprint().model().outputs.size());
    for (std::uint32_t edge = 0; const std::size_t output : outputs_) {
      destinations[output] = OffloadingFiring::of(firing).destination_of(edge++);
    }
    Arrays results = runner_->fire(gather(inputs, firing.age()), destinations, firing);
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
    std::size_t edge = 0;
    /// Null unless the input is init-once.
    std::unique_ptr<Seed> seed{};
  };

  Arrays gather(Inputs inputs, Age age) const {
    Arrays arrays(supplies_.size());
    for (std::size_t input = 0; const Supply& supply : supplies_) {
      if (!supply.seed) {
        arrays[input] = inputs[supply.edge].read<AnyArray>();
      }
      ++input;
    }
    // These may take their shapes from the others.
    for (std::size_t input = 0; const Supply& supply : supplies_) {
      if (supply.seed) {
        const Remembered last =
            supply.has_edge ? inputs[supply.edge].read<Remembered>() : Remembered();
        if (last) {
          supply.seed->check_remembered(*last, arrays, age);
        }
        arrays[input] = last ? *last : supply.seed->array(arrays, age);
      }
      ++input;
    }
    return arrays;
  }

  std::shared_ptr<ModelRunner> runner_;
  /// By input.
  std::vector<Supply> supplies_;
  std::vector<std::size_t> outputs_;
  bool ticks_;
};

/// Holds an array from one item to the next. To save it is to download it.
class RememberingKernel : public Kernel {
 public:
  Persistence persistence() const override { return Persistence::saved; }
  void save(ParcelWriter& writer) override { writer(last_); }
  void restore(ParcelReader& reader) override { reader(last_); }

 protected:
  Remembered& last() noexcept { return last_; }

 private:
  Remembered last_;
};

class DelayKernel final : public RememberingKernel {
 public:
  void fire(Inputs inputs, Outputs& outputs, Firing& /*firing*/) override {
    append(outputs, std::exchange(last(), inputs.front().read<AnyArray>()));
  }
};

class FeedbackKernel final : public RememberingKernel {
 public:
  void fire(Inputs inputs, Outputs& outputs, Firing& /*firing*/) override {
    // An age without an item returns nothing, and the array waits here for the next.
    if (const Value& returned = inputs[1]; returned.has_value()) {
      last() = returned.read<AnyArray>();
    }
    if (Value& tick = inputs[0]; tick.has_value()) {
      append(outputs, last());
    } else {
      outputs.push_back(std::move(tick));
    }
  }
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
  return std::make_unique<DelayKernel>();
}

std::unique_ptr<Kernel> feedback_kernel() {
  return std::make_unique<FeedbackKernel>();
}

std::unique_ptr<Kernel> exit_kernel(const Boundary& boundary, std::size_t exits) {
  return kernel_of([pack = boundary.pack, exits](Inputs inputs, Outputs& outputs, Firing& firing) {
    Arrays arrays;
    for (const Value& token : inputs.first(exits)) {
      arrays.push_back(token.read<AnyArray>());
    }
    if (OffloadingFiring::of(firing).destination_of(0) != Destination::unknown) {
      download_all(arrays, firing);
    }
    outputs.push_back(pack(std::move(arrays)));
  });
}

}  // namespace tagflow::opencl::detail

// The context of a stateless segment. A block that stays on the rank that has dealt it writes
// straight to its place in the whole, and there is nothing left to join.

#include <fmt/core.h>

#include <chrono>
#include <utility>
#include <vector>

#include "filters/nodes/kernels.hpp"
#include "filters/nodes/tokens.hpp"
#include "filters/running/block_runner.hpp"

namespace tagflow::detail::filters {
namespace {

std::size_t length_of(Extent extent) {
  return extent.end - extent.first;
}

class DealKernel final : public Kernel {
 public:
  explicit DealKernel(std::shared_ptr<Fission> fission) : fission_(std::move(fission)) {}

  void prepare(const Workforce& workforce) override { fission_->set_hands(workforce.hands); }

  void fire(Inputs inputs, Outputs& outputs, Firing& /*firing*/) override {
    Task task = inputs.front().take<Task>();
    std::vector<Block> blocks;
    if (!task.block.outputs.empty()) {
      const Portions wholes = make_wholes(task);
      blocks = cut_into_blocks(task.block, wholes);
      task.bundle.portions.insert(task.bundle.portions.end(), wholes.begin(), wholes.end());
    }
    append(outputs, std::move(blocks));
    append(outputs, std::move(task.bundle));
  }

 private:
  Portions make_wholes(const Task& task) const {
    Portions wholes;
    for (std::size_t output = 0; output < task.block.outputs.size(); ++output) {
      const auto tape = make_output_tape(fission_->segment(), output, task.bundle.destination);
      tape->make_room(length_of(task.block.outputs[output]));
      wholes.push_back({.items = items_on(tape), .growing = tape});
    }
    return wholes;
  }

  std::vector<Block> cut_into_blocks(const Block& all, const Portions& wholes) const {
    const Geometry& geometry = fission_->geometry();
    Extents rest = all.outputs;
    std::vector<Block> blocks;
    for (Count left = fission_->count_blocks(geometry.iterations_in(rest)); left > 0; --left) {
      Count iterations = geometry.iterations_in(rest) / left;
      if (geometry.suits_lanes() && iterations > lane_count) {
        iterations -= iterations % lane_count;
      }
      Extents outputs = left == 1 ? rest : geometry.take_iterations(rest, iterations);
      blocks.push_back(make_block(all, std::move(outputs), wholes));
    }
    return blocks;
  }

  Block make_block(const Block& all, Extents outputs, const Portions& wholes) const {
    Block block{.inputs = inputs_for(fission_->geometry(), all.inputs, outputs),
                .outputs = std::move(outputs),
                .owners = wholes};
    for (std::size_t output = 0; output < wholes.size(); ++output) {
      const Tape& whole = *wholes[output].growing;
      const std::size_t item_bytes = whole.type().size;
      const Extent extent = block.outputs[output];
      block.rooms.emplace_back(
          whole.at(0) + ((extent.first - all.outputs[output].first) * item_bytes),
          length_of(extent) * item_bytes);
    }
    return block;
  }

  std::shared_ptr<Fission> fission_;
};

class ComputeKernel final : public Kernel {
 public:
  explicit ComputeKernel(std::shared_ptr<Fission> fission) : fission_(std::move(fission)) {}

  void prepare(const Workforce& workforce) override {
    runners_.resize(static_cast<std::size_t>(workforce.threads));
  }

  void fire(Inputs inputs, Outputs& outputs, Firing& firing) override {
    const auto& block = inputs.front().read<Block>();
    const Count iterations = fission_->geometry().iterations_in(block.outputs);
    if (firing.is_traced()) {
      firing.label(fmt::format("{} iterations, for the items from {} on", iterations,
                               block.outputs.front().first));
    }
    // One that has thrown is not used again.
    std::unique_ptr<BlockRunner>& idle = runners_[static_cast<std::size_t>(firing.worker())];
    auto runner = idle ? std::move(idle)
                       : std::make_unique<BlockRunner>(fission_->segment(), fission_->geometry());
    Drains drains = make_drains(block);
    const auto start = std::chrono::steady_clock::now();
    runner->compute(block.inputs, block.outputs, drains, firing.rank());

    Yield yield{.seconds_an_iteration = Fission::seconds_since(start, iterations)};
    for (std::size_t output = 0; output < drains.size(); ++output) {
      const RawItems items = items_on(drains[output].tape);
      const bool is_short = items.size < length_of(block.outputs[output]);
      yield.outputs.portions.push_back(
          {items, is_short ? runner->single().fault_at_output(output) : nullptr});
    }
    idle = std::move(runner);
    append(outputs, std::move(yield));
  }

 private:
  Drains make_drains(const Block& block) const {
    const Network& network = fission_->segment().network;
    Drains drains;
    for (std::size_t output = 0; output < block.outputs.size(); ++output) {
      const ElementType& type = *network.tapes[network.outputs[output]];
      const bool has_room = type.is_plain && !block.rooms.empty();
      drains.push_back({has_room ? make_tape(type, block.rooms[output]) : make_tape(type)});
      drains.back().tape->make_room(length_of(block.outputs[output]));
    }
    return drains;
  }

  std::shared_ptr<Fission> fission_;
  /// By thread.
  std::vector<std::unique_ptr<BlockRunner>> runners_;
};

class JoinKernel final : public Kernel {
 public:
  explicit JoinKernel(std::shared_ptr<Fission> fission) : fission_(std::move(fission)) {}

  void fire(Inputs inputs, Outputs& outputs, Firing& /*firing*/) override {
    auto&& bundle = inputs[0].take<Bundle>();
    const auto& yield = inputs[1].read<Yield>();
    fission_->learn(yield.seconds_an_iteration);
    const std::size_t kept = fission_->segment().slots_kept.size();
    for (std::size_t output = 0; output < yield.outputs.portions.size(); ++output) {
      add(yield.outputs.portions[output], bundle.portions[kept + output]);
    }
    outputs.push_back(std::move(inputs[0]));
  }

 private:
  static void add(const Portion& part, Portion& whole) {
    if (whole.fault) {
      return;
    }
    Tape& tape = *whole.growing;
    if (part.items.data == tape.at(tape.end())) {
      tape.extend(part.items.size);
    } else {
      // Nothing else refers to a block's own items.
      tape.append_moved(const_cast<std::byte*>(part.items.data), part.items.size);
    }
    whole.items.size = tape.size();
    whole.fault = part.fault;
  }

  std::shared_ptr<Fission> fission_;
};

}  // namespace

std::unique_ptr<Kernel> make_deal_kernel(std::shared_ptr<Fission> fission) {
  return std::make_unique<DealKernel>(std::move(fission));
}

std::unique_ptr<Kernel> make_compute_kernel(std::shared_ptr<Fission> fission) {
  return std::make_unique<ComputeKernel>(std::move(fission));
}

std::unique_ptr<Kernel> make_join_kernel(std::shared_ptr<Fission> fission) {
  return std::make_unique<JoinKernel>(std::move(fission));
}

}  // namespace tagflow::detail::filters

#pragma once

// The nodes of a meta-pipeline. An edge between them carries an AnyArray, a Remembered one, or a
// Tick.

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "model/wiring.hpp"
#include "nodes/model_node.hpp"

namespace tagflow::opencl::detail {

/// The last item's array; none at the first item.
using Remembered = std::optional<AnyArray>;
/// Says only that an age has an item, or that a stage is done with it.
using Tick = bool;

/// Gives each array of an item an output, and then if `ticks`, a Tick.
std::unique_ptr<Kernel> entrance_kernel(const Boundary& boundary, std::vector<InputPort> entrances,
                                        bool ticks);

/// Takes an input for each feed that has a tap, and perhaps a Tick. Gives the model's `outputs`
/// that are listed, and then if `ticks`, a Tick.
std::unique_ptr<Kernel> stage_kernel(std::shared_ptr<ModelRunner> runner, const WiredStage& stage,
                                     std::vector<std::size_t> outputs, bool ticks);

/// Gives what the item before has left on its one input.
std::unique_ptr<Kernel> delay_kernel();
/// The same for a cycle: it takes a Tick, and the array through an input that lags.
std::unique_ptr<Kernel> feedback_kernel();

/// Makes an item of its first `exits` inputs. Any others are Ticks.
std::unique_ptr<Kernel> exit_kernel(const Boundary& boundary, std::size_t exits);

}  // namespace tagflow::opencl::detail

#pragma once

#include "engine.hpp"

namespace tagflow::detail {

/// If any node has a Requirement, has every rank try to meet it, and tells the node which could
/// not. Throws the same Error on every rank if some node can fire nowhere, or a Requirement threw.
void survey_ranks(Engine& engine, Graph& graph);

}  // namespace tagflow::detail

#pragma once

#include <tagflow/graph/error.hpp>

#include <utility>

#include "engine.hpp"

namespace tagflow::detail {

/// Runs a graph of the library's own to its end. Throws its Error, or CancelledError.
inline void run_for_library(Engine& engine, Graph graph) {
  const auto ticket = engine.start(std::move(graph), Author::library);
  ticket->wait();
  if (ticket->report().cancelled) {
    throw CancelledError();
  }
}

}  // namespace tagflow::detail

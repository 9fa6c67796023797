#pragma once

// Lets a host program that uses MPI itself write `Runtime runtime(communicator, options)`.

#include <mpi.h>
#include <tagflow/interpreter/runtime.hpp>

#include <memory>

template <>
struct tagflow::detail::Connector<MPI_Comm> {
  /// Works on a duplicate of `communicator`. MPI must stay initialised while the result lives.
  static std::shared_ptr<Transport> connect(MPI_Comm communicator);
};

#include <tagflow/interpreter/runtime.hpp>

#include <fmt/core.h>

#include <string_view>

#include "runtime/live_engine.hpp"
#include "runtime/shared_values.hpp"
#include "runtime/survey.hpp"
#include "transport/launcher.hpp"
#include "workers/kernel_thread.hpp"

namespace tagflow {
namespace {

void refuse_inside_kernel(std::string_view action) {
  if (detail::KernelThread::is_current()) {
    throw Error(fmt::format("a kernel cannot {} a run; nest the skeletons instead", action));
  }
}

}  // namespace

Runtime::Runtime(const Options& options) : Runtime(detail::connect_to_job(), options) {}

// MPI has taken nothing from the command line since its second version.
Runtime::Runtime(int /*argc*/, char** /*argv*/, const Options& options) : Runtime(options) {}

Runtime::Runtime(std::shared_ptr<detail::Transport> transport, const Options& options)
    : engine_(std::make_unique<detail::LiveEngine>(std::move(transport), options)) {}

Runtime::Runtime(std::unique_ptr<detail::Engine> engine) noexcept : engine_(std::move(engine)) {}

Runtime::~Runtime() = default;

Rank Runtime::rank() const noexcept {
  return engine_->cluster().rank;
}

int Runtime::ranks() const noexcept {
  return static_cast<int>(engine_->cluster().workers.size());
}

int Runtime::workers() const noexcept {
  return own_workers(engine_->cluster());
}

Run Runtime::start_graph(detail::Graph graph) {
  refuse_inside_kernel("start");
  detail::deliver_shared_values(*engine_);
  detail::survey_ranks(*engine_, graph);
  return Run(engine_->start(std::move(graph), detail::Author::user));
}

detail::Engine& detail::RuntimeAccess::engine(Runtime& runtime) {
  refuse_inside_kernel("start");
  return *runtime.engine_;
}

Run::Run(std::shared_ptr<detail::RunTicket> ticket) noexcept : ticket_(std::move(ticket)) {}

Run& Run::operator=(Run&& other) noexcept {
  Run replaced(std::move(other));
  std::swap(ticket_, replaced.ticket_);
  return *this;
}

Run::~Run() {
  if (ticket_) {
    ticket_->cancel();
    if (!detail::KernelThread::is_current()) {
      ticket_->wait();
    }
  }
}

Report Run::wait() {
  refuse_inside_kernel("wait for");
  if (!ticket_) {
    throw Error("this Run has been moved from");
  }
  ticket_->wait();
  return ticket_->report();
}

void Run::cancel() {
  if (ticket_) {
    ticket_->cancel();
  }
}

}  // namespace tagflow

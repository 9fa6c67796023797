#include <tagflow/interpreter/hosted_run.hpp>

#include <tagflow/graph/value_type.hpp>

#include <chrono>
#include <string>
#include <utility>

#include "engine.hpp"
#include "hosting/hatch.hpp"
#include "text/standard_streams.hpp"
#include "workers/kernel_thread.hpp"

namespace tagflow::detail {
namespace {

// A run that fails to begin finishes no kernel, but it destroys them all.

class InletKernel final : public Kernel {
 public:
  explicit InletKernel(std::shared_ptr<Hatch> hatch) : hatch_(std::move(hatch)) {}
  ~InletKernel() override { hatch_->end_inlet(); }

  Age host_mark() const override { return hatch_->answerable_calls(); }

  void fire(Inputs /*none*/, Outputs& outputs, Firing& /*firing*/) override {
    if (Value item = hatch_->fetch(); item.has_value()) {
      outputs.push_back(std::move(item));
    }
  }

  void finish(Firing& /*firing*/) override { hatch_->end_inlet(); }

 private:
  std::shared_ptr<Hatch> hatch_;
};

class OutletKernel final : public Kernel {
 public:
  explicit OutletKernel(std::shared_ptr<Hatch> hatch) : hatch_(std::move(hatch)) {}
  ~OutletKernel() override { hatch_->end_outlet(); }

  Age host_mark() const override { return hatch_->first_held(); }

  void fire(Inputs inputs, Outputs& /*none*/, Firing& firing) override {
    hatch_->deliver(firing.age(), std::move(inputs.front()));
  }

  void finish(Firing& /*firing*/) override { hatch_->end_outlet(); }

 private:
  std::shared_ptr<Hatch> hatch_;
};

}  // namespace

HostedRun::HostedRun() : hatch_(std::make_shared<Hatch>()) {}

HostedRun::~HostedRun() {
  if (!ticket_ || KernelThread::is_current()) {
    return;
  }
  // Nobody will pull any more, but a sink of the graph's own should get all that was pushed.
  if (is_host_ && has_outlet_) {
    cancel();
  }
  const bool must_tell = is_host_ && !has_told_of_end_;
  try {
    finish();
  } catch (const Error& error) {
    if (must_tell) {
      tell_user(std::string("a module that was dropped had failed: ") + error.what());
    }
  }
}

Outlet HostedRun::add_inlet(Graph& graph, const ValueType& type) {
  inlet_type_ = &type;
  inlet_ = graph.add({.name = "push",
                      .kind = NodeKind::serial,
                      .outputs = {&type},
                      .kernel = std::make_unique<InletKernel>(hatch_),
                      .pin = 0,
                      .hosted = true});
  return {*inlet_};
}

void HostedRun::add_outlet(Graph& graph, Outlet producer) {
  has_outlet_ = true;
  keeps_ages_ = head_of(graph, producer) == inlet_;
  graph.add({.name = "pull",
             .kind = NodeKind::serial,
             .inputs = {{.type = &graph.type_of(producer),
                         .producer = producer,
                         .moves = true,
                         .accepts = Accepts::absence_and_bypass}},
             .kernel = std::make_unique<OutletKernel>(hatch_),
             .pin = 0,
             .hosted = true});
}

void HostedRun::start(Runtime& runtime, Graph graph, const std::optional<Group>& group) {
  BuiltGraph built{std::move(graph)};
  run_ = group ? runtime.start(std::move(built), *group) : runtime.start(std::move(built));
  ticket_ = run_.ticket_;
  is_host_ = runtime.rank() == 0;
}

void HostedRun::push(Value item, const std::function<void(Value&)>& consume) {
  check_caller();
  while (item.has_value()) {
    // It waits outside, since the thread that would pull may want to call first.
    await_room(consume != nullptr);
    if (const std::scoped_lock lock(entrance_); may_put()) {
      admit(std::exchange(item, {}));
      ticket_->hear_host(Guest::leaves);
    }
    while (consume && hatch_->has_result()) {
      if (Value result = take_result(); result.has_value()) {
        consume(result);
      }
    }
  }
}

bool HostedRun::try_push(const std::function<Value()>& make) {
  check_caller();
  const std::unique_lock lock(entrance_, std::try_to_lock);
  if (!lock || !await([this] { return may_put(); }, Clock::time_point::min())) {
    return false;
  }
  admit(make());
  ticket_->hear_host(Guest::leaves);
  return true;
}

Value HostedRun::pull(Clock::time_point deadline) {
  check_caller();
  while (await([this] { return hatch_->has_result() || hatch_->has_outlet_ended(); }, deadline)) {
    // The end is looked at first, since a last result may come before it at any moment.
    const bool has_ended = hatch_->has_outlet_ended();
    if (Value result = take_result(); result.has_value()) {
      return result;
    }
    if (has_ended) {
      wait_for_end();
      break;
    }
  }
  return {};
}

Values HostedRun::call(const std::function<Value()>& next) {
  check_caller();
  if (!keeps_ages_) {
    throw Error(
        "this module starts a new stream, so it has no one result for an item; use push and pull");
  }
  const std::scoped_lock lock(entrance_);
  hatch_->begin_call();
  try {
    push_all(next);
  } catch (...) {
    end_call();
    throw;
  }
  Values answers = end_call();
  if (!hatch_->is_answered()) {
    wait_for_end();
    throw CancelledError();
  }
  return answers;
}

void HostedRun::push_all(const std::function<Value()>& next) {
  for (Value item = next(); item.has_value(); item = next()) {
    if (!hatch_->has_room()) {
      ticket_->hear_host(Guest::leaves);
      await([this] { return may_put(); }, never);
    }
    admit(std::move(item));
  }
}

Values HostedRun::end_call() {
  ticket_->hear_host(Guest::works);
  await([this] { return hatch_->is_answered() || hatch_->has_outlet_ended(); }, never);
  return hatch_->end_call();
}

void HostedRun::close() {
  if (is_host_ && inlet_) {
    hatch_->close();
    ticket_->hear_host(Guest::leaves);
  } else if (is_host_ && !hatch_->has_outlet_ended()) {
    cancel();
  }
}

void HostedRun::cancel() {
  ticket_->cancel();
}

Report HostedRun::finish() {
  close();
  return wait_for_end();
}

Report HostedRun::wait_for_end() {
  hatch_->stop_holding();
  ticket_->hear_host(Guest::leaves);
  has_told_of_end_ = true;
  return run_.wait();
}

bool HostedRun::may_put() const {
  return hatch_->has_room() || !hatch_->takes_items();
}

void HostedRun::check_caller() const {
  if (!is_host_) {
    throw Error("only rank 0 can push to a module, pull from it or call it; the other ranks serve");
  }
  if (KernelThread::is_current()) {
    throw Error("a kernel cannot use a module; nest the skeletons instead");
  }
}

bool HostedRun::await(const std::function<bool()>& is_ready, Clock::time_point deadline) {
  if (is_ready()) {
    return true;
  }
  ticket_->drive(is_ready, deadline);
  return deadline == Clock::time_point::min() ? is_ready() : hatch_->wait(is_ready, deadline);
}

void HostedRun::await_room(bool wants_results) {
  const auto is_ready = [&] { return may_put() || (wants_results && hatch_->has_result()); };
  // Whether another thread will pull cannot be known, so this is no error.
  constexpr std::chrono::seconds patience(2);
  while (!is_ready()) {
    const Age held = hatch_->first_held();
    const bool is_stuck = !await(is_ready, Clock::now() + patience) && held != Hatch::no_age &&
                          hatch_->first_held() == held;
    if (is_stuck && !has_told_of_wait_.exchange(true)) {
      tell_user(
          "a push waits for room in a module whose results nobody pulls; pull on another thread, "
          "or give push a function that takes them");
    }
  }
}

void HostedRun::admit(Value item) {
  const std::size_t bytes = token_bytes(*inlet_type_, item);
  if (hatch_->put(std::move(item), bytes)) {
    return;
  }
  const bool was_closed = hatch_->is_closed();
  if (wait_for_end().cancelled) {
    throw CancelledError();
  }
  throw Error(was_closed ? "this module has been closed, and takes no more items"
                         : "this module has ended, and takes no more items");
}

Value HostedRun::take_result() {
  Value result = hatch_->take();
  ticket_->hear_host(Guest::leaves);
  return result;
}

}  // namespace tagflow::detail

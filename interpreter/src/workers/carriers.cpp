#include "workers/carriers.hpp"

#include <boost/fiber/context.hpp>
#include <boost/fiber/fiber.hpp>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <thread>
#include <utility>

#include "workers/guarded_stack.hpp"

namespace tagflow::detail {
namespace {

using boost::fibers::context;

/// Each stack takes two of the process's 65,530 mappings.
constexpr std::size_t most_carriers = 256;

/// The C++ runtime keeps exceptions in flight by thread, so two fibers would mix theirs up.
bool is_handling_exception() {
  return std::uncaught_exceptions() > 0 || std::current_exception() != nullptr;
}

/// `exit` first destroys its thread's own objects. Boost's scheduler is one, and would wait for
/// ever for the carrier that made the call. This one is made later, and so is destroyed first.
class ExitTrap {
 public:
  ExitTrap() { context::active(); }
  ExitTrap(const ExitTrap&) = delete;
  ExitTrap& operator=(const ExitTrap&) = delete;

  ~ExitTrap() {
    if (!context::active()->is_context(boost::fibers::type::main_context)) {
      std::fputs("tagflow: a kernel called exit; to end a run, throw an exception\n", stderr);
      std::fflush(nullptr);
      std::_Exit(EXIT_FAILURE);
    }
  }
};

}  // namespace

Carriers::Carriers(std::size_t stack_bytes, std::function<void()> loop)
    : stack_bytes_(stack_bytes), loop_(std::move(loop)) {
  // The first fiber is being joined while others are added, and must not move.
  fibers_.reserve(most_carriers);
}

Carriers::~Carriers() = default;

void Carriers::run() {
  thread_local const ExitTrap trap;
  recruit();
  // NOLINTNEXTLINE(modernize-loop-convert): fibers are added during the loop.
  for (std::size_t next = 0; next < fibers_.size(); ++next) {
    fibers_[next].join();
  }
}

void Carriers::sleep_until(Clock::time_point time) {
  if (is_handling_exception() || !recruit()) {
    std::this_thread::sleep_until(time);
    return;
  }
  sleeping_.emplace(time, context::active());
  context::active()->suspend();
}

Clock::time_point Carriers::next_due() const {
  return sleeping_.empty() ? Clock::time_point::max() : sleeping_.begin()->first;
}

void Carriers::resume_due_kernel() {
  context::active()->schedule(sleeping_.extract(sleeping_.begin()).mapped());
  spares_.push_back(context::active());
  context::active()->suspend();
}

/// Makes another carrier ready to run the loop. Returns false if there are too many already.
bool Carriers::recruit() {
  if (wake_spare()) {
    return true;
  }
  if (fibers_.size() == most_carriers) {
    return false;
  }
  fibers_.emplace_back(std::allocator_arg, GuardedStack(stack_bytes_), [this] {
    loop_();
    wake_spare();
  });
  return true;
}

bool Carriers::wake_spare() {
  if (spares_.empty()) {
    return false;
  }
  context::active()->schedule(spares_.back());
  spares_.pop_back();
  return true;
}

}  // namespace tagflow::detail

#include "workers/carriers.hpp"

#include <boost/fiber/context.hpp>
#include <boost/fiber/fiber.hpp>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <thread>
#include <utility>

#include "workers/exception_state.hpp"
#include "workers/guarded_stack.hpp"

namespace tagflow::detail {
namespace {

using boost::fibers::context;

/// Each stack takes two of the process's 65,530 mappings.
constexpr std::size_t most_carriers = 256;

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
    : stack_bytes_(stack_bytes), loop_(std::move(loop)), woken_(most_carriers) {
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
  if (!can_suspend()) {
    std::this_thread::sleep_until(time);
    return;
  }
  sleeping_.emplace(time, context::active());
  suspend_kernel();
}

bool Carriers::sleep_until_woken(const std::function<void(Sleeper)>& arrange_wake) {
  if (!can_suspend()) {
    return false;
  }
  arrange_wake(context::active());
  suspend_kernel();
  return true;
}

void Carriers::wake(Sleeper sleeper) {
  woken_.push(sleeper);
  alarm_ = true;
}

bool Carriers::has_due_kernel() {
  if (alarm_.load(std::memory_order_relaxed) && alarm_.exchange(false)) {
    woken_.consume_all([this](Sleeper sleeper) { sleeping_.emplace(Clock::now(), sleeper); });
  }
  return !sleeping_.empty() && next_due() <= Clock::now();
}

Clock::time_point Carriers::next_due() const {
  return sleeping_.empty() ? Clock::time_point::max() : sleeping_.begin()->first;
}

void Carriers::resume_due_kernel() {
  context::active()->schedule(sleeping_.extract(sleeping_.begin()).mapped());
  spares_.push_back(context::active());
  context::active()->suspend();
}

bool Carriers::can_suspend() const {
  return !is_handling_exception() && (!spares_.empty() || fibers_.size() < most_carriers);
}

/// It cannot be undone, since the kernel is due to be woken. A stack only takes address space.
void Carriers::suspend_kernel() noexcept {
  if (!wake_spare()) {
    recruit();
  }
  context::active()->suspend();
}

void Carriers::recruit() {
  fibers_.emplace_back(std::allocator_arg, GuardedStack(stack_bytes_), [this] {
    loop_();
    wake_spare();
  });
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

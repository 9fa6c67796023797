// All that the handler calls must neither allocate nor lock.

#include "runtime/crash_watch.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <tagflow/graph/sweep_task.hpp>

#include <algorithm>
#include <array>
#include <csignal>

#include "dataflow/firing/invocation.hpp"
#include "dataflow/matching/context.hpp"

namespace tagflow::detail {
namespace {

struct FatalSignal {
  int number = 0;
  const char* name = "";
  struct sigaction previous{};
};

std::array fatal_signals{FatalSignal{SIGSEGV, "SIGSEGV"}, FatalSignal{SIGBUS, "SIGBUS"},
                         FatalSignal{SIGFPE, "SIGFPE"}, FatalSignal{SIGILL, "SIGILL"},
                         FatalSignal{SIGABRT, "SIGABRT"}};

/// One line for standard error, which is cut if it gets too long.
class CrashLine {
 public:
  template <class... Arguments>
  void add(fmt::format_string<const Arguments&...> format, const Arguments&... arguments) {
    const std::size_t room = text_.size() - 1 - size_;
    size_ += std::min(room, fmt::format_to_n(&text_.at(size_), room, format, arguments...).size);
  }

  void print() {
    const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
    std::ranges::replace_if(text_, is_control, '?');
    text_.at(size_) = '\n';
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, text_.data(), size_ + 1);
  }

 private:
  std::array<char, 4096> text_{};
  std::size_t size_ = 0;
};

std::int64_t index_at(std::uint32_t depth, const Position& position) {
  const Position* level = &position;
  while (level->depth > depth && !level->context->debt) {
    level = &level->context->parent;
  }
  return level->depth == depth ? static_cast<std::int64_t>(level->index)
                               : level->context->debt->tag.path[depth - 1].coordinates().front();
}

void add_path(const Position& position, CrashLine& line) {
  constexpr std::uint32_t longest_path = 32;
  for (std::uint32_t depth = 1; depth <= std::min(position.depth, longest_path); ++depth) {
    line.add("{}[{}]", depth == 1 ? " " : "", index_at(depth, position));
  }
  line.add("{}", position.depth > longest_path ? "..." : "");
}

/// Which instance of the batch it was is known only to the kernel's loop.
void add_instances(const SweepShape& sweep, const SweepTask& task, CrashLine& line) {
  if (sweep.is_aged[1]) {
    line.add(" [{}]", task.ages[1]);
  }
  for (std::size_t place = 0; place < sweep.indices; ++place) {
    const std::size_t side = sweep.tag_order.at(place);
    const auto [begin, end] = task.instances.at(side);
    const Coordinate step = sweep.steps.at(side);
    line.add("{}{}", place == 0 ? " [" : ",", begin * step);
    if (end - begin > 1) {
      line.add("..{}", (end - 1) * step);
    }
  }
  line.add("{}", sweep.indices > 0 ? "]" : "");
}

void describe_crash(const Invocation& call, const char* signal) {
  const Node& node = call.layout().graph()[call.node()];
  CrashLine line;
  line.add("tagflow: node \"{}\" crashed with {} at age {}", node.name, signal, call.age());
  if (call.task() != nullptr) {
    add_instances(*node.sweep, *call.task(), line);
  } else {
    add_path(call.position(), line);
  }
  line.add(" on rank {}", call.rank());
  if (!call.last_label().empty()) {
    line.add(", labelled \"{}\"", call.last_label());
  }
  line.print();
}

void note_crash(int number, siginfo_t* cause, void* /*context*/) {
  const FatalSignal& signal = *std::ranges::find(fatal_signals, number, &FatalSignal::number);
  if (const Invocation* call = std::exchange(Invocation::running(), nullptr)) {
    describe_crash(*call, signal.name);
  }
  sigaction(number, &signal.previous, nullptr);
  // A fault comes again by itself, with the address that a backtrace and a core file need.
  if (cause->si_code <= 0) {
    std::raise(number);
  }
}

}  // namespace

CrashWatch::CrashWatch() {
  struct sigaction action{};
  action.sa_sigaction = note_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (FatalSignal& signal : fatal_signals) {
    sigaction(signal.number, &action, &signal.previous);
  }
}

CrashWatch::~CrashWatch() {
  for (const FatalSignal& signal : fatal_signals) {
    struct sigaction current{};
    sigaction(signal.number, nullptr, &current);
    // Whoever has put in a handler since may still need it.
    if (current.sa_sigaction == note_crash) {
      sigaction(signal.number, &signal.previous, nullptr);
    }
  }
}

}  // namespace tagflow::detail

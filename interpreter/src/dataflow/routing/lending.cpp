#include "dataflow/routing/lending.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <memory>
#include <utility>

#include "dataflow/matching/context.hpp"
#include "plan/timetable.hpp"

namespace tagflow::detail {
namespace {

// What a loan costs: the wait for two messages, and the copying of its inputs and its tag.
constexpr std::chrono::microseconds round_trip_on_one_host(10);
constexpr std::chrono::microseconds round_trip_between_hosts(50);
constexpr std::chrono::nanoseconds time_a_byte(1);
constexpr std::uint64_t bytes_a_level = 100;
constexpr std::uint64_t bytes_a_token = 100;

/// What a node is taken to be worth before any of its loans has come back.
constexpr std::chrono::milliseconds first_guess(1);

// A node that seems not to pay is tried again once the time since its last loan is this many times
// the price. So a wrong estimate is corrected, and the trials waste a bounded share.
constexpr int patience_with_a_guess = 8;
constexpr int patience_with_a_record = 256;

Clock::duration round_trip_in(const Cluster& cluster) {
  const bool has_one_host =
      std::ranges::count(cluster.hosts, cluster.hosts.front()) == std::ssize(cluster.hosts);
  return has_one_host ? round_trip_on_one_host : round_trip_between_hosts;
}

}  // namespace

Lending::Lending(const Layout& layout, const TimeSource& now, Packer& packer, Matcher& matcher,
                 Router& router)
    : layout_(layout),
      now_(now),
      packer_(packer),
      matcher_(matcher),
      router_(router),
      round_trip_(round_trip_in(layout.cluster())),
      records_(layout.graph().size(), {.usual_work = {}, .last_loan = now()}) {}

void Lending::on(Rank borrower, const Want& /*want*/) {
  const std::scoped_lock lock(mutex_);
  wants_.add(borrower);
  has_borrower_ = true;
}

bool Lending::is_worth_lending(const Instruction& instruction, Clock::time_point now) {
  if (!layout_.loan_end(instruction.node) || instruction.step != Step::fire) {
    return false;
  }
  const Clock::duration price = price_of(instruction);
  const std::scoped_lock lock(mutex_);
  const Record& record = records_[instruction.node];
  const int patience = record.usual_work ? patience_with_a_record : patience_with_a_guess;
  const Clock::duration work = record.usual_work
                                   ? *record.usual_work * static_cast<Clock::rep>(instruction.items)
                                   : first_guess;
  return !record.cannot_be_saved && price < work + (now - record.last_loan) / patience &&
         wants_.has(fit_for(instruction.node));
}

Clock::duration Lending::price_of(const Instruction& instruction) const {
  const Node& node = layout_.graph()[instruction.node];
  if (count_calls(node, instruction) == 0) {
    return Clock::duration::max();
  }
  std::uint64_t bytes = bytes_a_level * instruction.position.depth;
  for (std::size_t slot = 0; slot < instruction.inputs.size(); ++slot) {
    const ValueType& type = *node.inputs[slot % node.inputs.size()].type;
    bytes += bytes_a_token + token_bytes(type, instruction.inputs[slot]);
  }
  return round_trip_ + static_cast<Clock::rep>(bytes) * time_a_byte;
}

void Lending::lend(std::vector<Instruction> instructions, Effects& effects) {
  // An exclusive node's instruction gives up its turn, and queues again if it cannot go.
  for (const Instruction& instruction : instructions) {
    matcher_.release(instruction.node, effects);
  }
  offer(std::move(instructions), effects);
}

void Lending::lend_queued_turns(Effects& effects) {
  const auto may_go = [this](const Instruction& one) { return is_worth_lending(one, now_()); };
  for (Turnstile* turnstile : matcher_.turnstiles()) {
    while (has_borrower() && offer(turnstile->take_surplus(may_go), effects)) {
    }
  }
}

void Lending::follow_plan(Effects& effects) {
  for (Instruction& instruction : std::exchange(effects.fireable, {})) {
    const bool leaves = is_planned_elsewhere(instruction, layout_);
    const Timetable::Slot slot = layout_.cluster().timetable->slot_of(instruction, layout_.rank());
    instruction.turn = slot.turn;
    if (!leaves) {
      effects.fireable.push_back(std::move(instruction));
    } else if (!try_to_lend(instruction, slot.rank, effects)) {
      matcher_.make_fireable(std::move(instruction), effects);
    }
  }
}

/// Returns whether any has been lent.
bool Lending::offer(std::vector<Instruction> instructions, Effects& effects) {
  if (instructions.empty()) {
    return false;
  }
  const std::optional<Rank> borrower = take_borrower(instructions.front().node);
  bool served = false;
  for (Instruction& instruction : instructions) {
    if (borrower && try_to_lend(instruction, *borrower, effects)) {
      served = true;
    } else {
      matcher_.make_fireable(std::move(instruction), effects);
    }
  }
  if (borrower && !served) {
    on(*borrower, Want{});
  }
  return served;
}

Wants::Filter Lending::fit_for(NodeId node) const {
  return [this, node](Rank borrower) { return layout_.may_borrow(borrower, node); };
}

std::optional<Rank> Lending::take_borrower(NodeId node) {
  const std::scoped_lock lock(mutex_);
  const std::optional<Rank> borrower = wants_.take(fit_for(node));
  has_borrower_ = !wants_.empty();
  return borrower;
}

bool Lending::try_to_lend(const Instruction& instruction, Rank borrower, Effects& effects) {
  const NodeId node = instruction.node;
  if (!layout_.may_borrow(borrower, node)) {
    return false;
  }
  Context* context = instruction.position.context;
  // A loan that has not been begun is passed on whole, so that its result does not come this way.
  const bool passes_on = context != nullptr && context->debt && !context->debt->started &&
                         context->debt->creditor != borrower;
  const Loan loan{.creditor = passes_on ? context->debt->creditor : layout_.rank(),
                  .number = passes_on ? context->debt->number : loans_made_++,
                  .node = node,
                  .tag = to_tag(instruction.position),
                  .items = instruction.items,
                  .context = context != nullptr ? context->maker : 0,
                  .due = instruction.position.due,
                  .wanted_until = wanted_until(instruction.position)};
  try {
    effects.parcels.push_back({borrower, packer_.pack_inputs(loan, instruction)});
  } catch (...) {
    // A loan is only a chance to go faster, so the run goes on without.
    const std::scoped_lock lock(mutex_);
    records_[node].cannot_be_saved = true;
    return false;
  }
  const std::scoped_lock lock(mutex_);
  if (passes_on) {
    const ContextHandle passed_on(context);
  } else {
    lent_.emplace(loan.number, Lent{node, instruction.position, instruction.items});
  }
  records_[node].last_loan = now_();
  return true;
}

void Lending::receive(const Repayment& repayment, ParcelReader& reader, Effects& effects) {
  std::unique_lock lock(mutex_);
  Lent& lent = lent_.at(repayment.number);
  const NodeId node = lent.node;
  const Position position = after(lent.position, repayment.offset);
  lent.items_owed -= repayment.items;
  if (lent.items_owed == 0) {
    lent_.erase(repayment.number);
  }
  std::optional<Clock::duration>& usual = records_[node].usual_work;
  usual = (3 * usual.value_or(repayment.work) + repayment.work) / 4;
  lock.unlock();

  const Outlet end = layout_.loan_end(node).value_or(Outlet());
  router_.emit(end, packer_.unpack_output(reader, end, position, repayment.items, effects),
               effects);
}

}  // namespace tagflow::detail

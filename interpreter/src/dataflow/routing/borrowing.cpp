#include "dataflow/routing/borrowing.hpp"

#include <memory>
#include <utility>

namespace tagflow::detail {
namespace {

std::size_t innermost_index(const Tag& tag) {
  return tag.path.empty() ? 0 : static_cast<std::size_t>(tag.path.back().coordinates().front());
}

std::uint64_t offset_in(const Debt& debt, const Position& position) {
  // A loop's one item has moved on by its rounds.
  if (debt.items == 1) {
    return 0;
  }
  return coordinate(position) - (debt.tag.path.empty() ? debt.tag.age : innermost_index(debt.tag));
}

}  // namespace

Borrowing::Borrowing(const Layout& layout, const TimeSource& now, Packer& packer, Matcher& matcher)
    : layout_(layout),
      now_(now),
      packer_(packer),
      matcher_(matcher),
      lifelines_(layout.rank(), layout.ranks()) {}

void Borrowing::ask(Effects& effects) {
  if (layout_.lends()) {
    const std::scoped_lock lock(mutex_);
    lifelines_.ask(effects.letters);
  }
}

void Borrowing::receive(Rank lender, const Loan& loan, ParcelReader& reader, Effects& effects) {
  {
    const std::scoped_lock lock(mutex_);
    lifelines_.on_loan(lender);
  }
  auto context = std::make_unique<Context>();
  context->joins = layout_.make_joins(loan.items);
  context->missing = loan.items;
  context->maker = loan.context;
  limit_to(loan.wanted_until, *context);
  context->debt = std::make_unique<Debt>(Debt{.creditor = loan.creditor,
                                              .number = loan.number,
                                              .end = layout_.loan_end(loan.node).value_or(Outlet()),
                                              .tag = loan.tag,
                                              .items = loan.items});
  const Position position{.age = loan.tag.age,
                          .context = context.release(),
                          .index = innermost_index(loan.tag),
                          .depth = static_cast<std::uint32_t>(loan.tag.path.size()),
                          .home = layout_.rank(),
                          .due = loan.due};
  Instruction instruction{.node = loan.node, .items = loan.items, .position = position};
  packer_.unpack_inputs(reader, instruction, effects);
  matcher_.make_fireable(std::move(instruction), effects);
}

void Borrowing::repay(Batch&& batch, Effects& effects) {
  Context& context = *batch.position.context;
  const Debt& debt = *context.debt;
  const std::size_t items = batch.values.size();
  const Clock::time_point now = now_();
  const auto items_done = static_cast<Clock::rep>(debt.items - context.missing + items);
  const Repayment repayment{.number = debt.number,
                            .offset = offset_in(debt, batch.position),
                            .items = items,
                            .work = (now - debt.started.value_or(now)) / items_done};
  Parcel parcel = packer_.pack_output(repayment, debt.end, batch, effects);
  effects.parcels.push_back({debt.creditor, std::move(parcel)});
  if (count_off(context, items)) {
    const ContextHandle settled(&context);
  }
}

}  // namespace tagflow::detail

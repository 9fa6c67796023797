#include "dataflow/borrowing.hpp"

#include <memory>
#include <utility>

#include "dataflow/context.hpp"

namespace tagflow::detail {
namespace {

std::size_t innermost_index(const Tag& tag) {
  return tag.path.empty() ? 0 : static_cast<std::size_t>(tag.path.back().coordinates().front());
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
  context->joins = MatchStore(layout_.join_row(), 1);
  context->debt = std::make_unique<Debt>(Debt{.creditor = loan.creditor,
                                              .number = loan.number,
                                              .end = layout_.loan_end(loan.node).value_or(Outlet()),
                                              .tag = loan.tag});
  const Position position{.age = loan.tag.age,
                          .context = context.release(),
                          .index = innermost_index(loan.tag),
                          .depth = static_cast<std::uint32_t>(loan.tag.path.size()),
                          .home = layout_.rank()};
  Port port{loan.node};
  for (Value& input : packer_.unpack_inputs(reader, loan.node, position, effects)) {
    matcher_.offer(port, position, std::move(input), effects);
    ++port.input;
  }
}

void Borrowing::note_start(const Position& position) const {
  // A loan's first instruction is its only one, so no other thread is looking.
  Debt* debt = position.context != nullptr ? position.context->debt.get() : nullptr;
  if (debt != nullptr && !debt->started) {
    debt->started = now_();
  }
}

bool Borrowing::is_due(Outlet producer, const Position& position) {
  const Context* context = position.context;
  return context != nullptr && context->debt && context->debt->end == producer;
}

void Borrowing::repay(const Position& position, Value value, Effects& effects) {
  const std::unique_ptr<Context> context(position.context);
  const Debt& debt = *context->debt;
  const Clock::time_point now = now_();
  const Repayment repayment{.number = debt.number, .work = now - debt.started.value_or(now)};
  Parcel parcel = packer_.pack_output(repayment, debt.end, position, value, effects);
  effects.parcels.push_back({debt.creditor, std::move(parcel)});
}

}  // namespace tagflow::detail

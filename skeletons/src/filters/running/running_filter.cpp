#include "filters/running/running_filter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

namespace tagflow::detail::filters {
namespace {

/// In a BurstShape.
constexpr std::size_t any_rate = SIZE_MAX;

/// Not a std::exception, so that a filter's own handlers let it through.
struct InputRunsOut {
  /// How many items the firing has asked for.
  Count wanted = 0;
};

FilterCode::Fire choose_fire(const FilterCode& code, Width width) {
  if (width == Width::single) {
    return code.fire;
  }
  return width == Width::wide_lanes ? code.fire_wide_lanes : code.fire_narrow_lanes;
}

void check_rate(const char* verb, std::size_t count, std::size_t declared) {
  if (declared != any_rate && count != declared) {
    throw std::logic_error(
        fmt::format("it has declared that it {} {}, but {} {}", verb, declared, verb, count));
  }
}

}  // namespace

void run_out_of_input(std::size_t popped, std::size_t index) {
  if (index >= endless) {
    throw std::out_of_range("it peeks at a negative index");
  }
  throw InputRunsOut{popped + index + 1};  // NOLINT(misc-throw-by-value-catch-by-reference)
}

void run_out_of_room(std::size_t room) {
  throw std::logic_error(fmt::format("it has declared that it pushes {}, but pushes more", room));
}

class RunningFilter::CheckedBurst final : public Burst {
 public:
  CheckedBurst(const BurstShape& shape, const FilterCode& code, Tape& output, Count first_firing)
      : Burst(shape),
        code_(code),
        output_(output),
        first_firing_(first_firing),
        pop_(shape.pop),
        push_(shape.push) {}

  Count popped() const noexcept { return done() * pop_; }
  Count pushed() const noexcept { return done() * push_; }
  /// Those of a firing that has not been done are among them.
  const std::vector<Mail::Message>& messages() const noexcept { return messages_; }

  void settle(std::size_t popped, std::size_t pushed) override {
    check_rate("pops", popped, shape().pop);
    check_rate("pushes", pushed, shape().push);
    if (popped == 0 && pushed == 0) {
      throw std::logic_error("it neither pops nor pushes, and so would fire for ever");
    }
    pop_ = popped;
    push_ = pushed;
  }

  std::span<std::byte> grow(std::size_t pushed) override {
    if (shape().push != any_rate) {
      run_out_of_room(shape().push);
    }
    return output_.make_room(pushed + 1, pushed);
  }

  void send(const PortalName& portal, std::shared_ptr<const void> message) override {
    if (std::ranges::count(code_.sendings, portal, &Sending::portal) == 0) {
      throw std::logic_error(
          fmt::format("it sends to \"{}\", but has not declared `sends` for that", *portal));
    }
    messages_.push_back({portal, std::move(message), first_firing_ + done(), output_.end()});
  }

 private:
  const FilterCode& code_;
  Tape& output_;
  Count first_firing_;
  std::size_t pop_;
  std::size_t push_;
  std::vector<Mail::Message> messages_;
};

RunningFilter::RunningFilter(ActorId id, const Actor& actor, std::span<Tape> tapes, Mail& mail,
                             Width width)
    : id_(id),
      code_(*actor.code),
      taken_(actor.inputs.front().flow),
      given_(actor.outputs.front().flow),
      input_(tapes[actor.inputs.front().tape]),
      output_(tapes[actor.outputs.front().tape]),
      mail_(mail),
      fire_(choose_fire(code_, width)),
      function_(code_.copy != nullptr ? code_.copy(code_.function.get()) : code_.function) {}

void RunningFilter::fire(Progress& progress, Supply supply) {
  // A long firing is tried again only when its input has doubled, or it would take quadratic time.
  if (supply == Supply::goes_on && awaited_ > progress.popped &&
      input_.end() < (2 * awaited_) - progress.popped) {
    return;
  }
  std::optional<Fallback> fallback;
  for (BurstShape shape = plan_burst(progress); shape.firings > 0; shape = plan_burst(progress)) {
    if (!code_.handlers.empty()) {
      const Count stop = mail_.deliver(id_, progress.firings, function_.get());
      shape.firings = std::min(shape.firings, stop - progress.firings);
    }
    if (shape.firings == 0) {
      return;
    }
    if (may_run_out(shape) && (!fallback || needs_new_fallback(shape, progress))) {
      fallback = make_fallback(progress);
    }
    const std::optional<Count> wanted = fire_burst(shape, progress);
    if (wanted && fallback) {
      go_back(std::move(*fallback), *wanted, progress);
      fallback.reset();
    }
  }
}

std::uint64_t RunningFilter::identity() const {
  return code_.identity != nullptr ? code_.identity(function_.get()) : 0;
}

void RunningFilter::save(ParcelWriter& writer) const {
  if (code_.save != nullptr) {
    code_.save(function_.get(), writer);
  }
}

void RunningFilter::restore(ParcelReader& reader) {
  if (code_.restore != nullptr) {
    code_.restore(function_.get(), reader);
  }
}

bool RunningFilter::may_run_out(const BurstShape& shape) const {
  return shape.pop == any_rate && (taken_.window == 0 || shape.window < taken_.window);
}

/// To copy a large state for every firing would take too long. So far from the input's end, an old
/// fallback will do. If a firing runs out all the same, those since then are made again.
bool RunningFilter::needs_new_fallback(const BurstShape& shape, const Progress& progress) const {
  const bool is_cheap = code_.copy == nullptr;
  const bool is_near_end = shape.window <= 2 * last_pop_ || progress.firings == short_firing_;
  return is_cheap || is_near_end || !code_.handlers.empty();
}

RunningFilter::Fallback RunningFilter::make_fallback(const Progress& progress) const {
  return {progress, output_.end(), code_.copy != nullptr ? code_.copy(function_.get()) : function_};
}

/// If the fallback is older than the firing that has run out, there is nothing to wait for yet.
void RunningFilter::go_back(Fallback fallback, Count wanted, Progress& progress) {
  short_firing_ = progress.firings;
  awaited_ = fallback.progress.firings == progress.firings ? progress.popped + wanted : 0;
  progress = fallback.progress;
  output_.drop_from(fallback.pushed);
  function_ = std::move(fallback.function);
}

BurstShape RunningFilter::plan_burst(const Progress& progress) const {
  if (input_.end() < std::max(progress.popped, awaited_)) {
    return {};
  }
  const Count available = input_.end() - progress.popped;
  BurstShape shape{.input = input_.at(progress.popped),
                   .window = taken_.window,
                   .pop = taken_.items.value_or(any_rate),
                   .push = given_.items.value_or(any_rate)};
  if (progress.firings == 0 && taken_.initial && given_.initial) {
    shape.window = taken_.initial->window;
    shape.pop = taken_.initial->items;
    shape.push = given_.initial->items;
    shape.firings = available >= shape.window ? 1 : 0;
  } else if (is_dynamic(taken_)) {
    shape.window = taken_.window == 0 ? available : std::min(available, taken_.window);
    shape.firings = 1;
  } else if (available >= shape.window) {
    shape.firings = is_dynamic(given_) ? 1 : ((available - shape.window) / shape.pop) + 1;
  }
  return shape;
}

std::optional<Count> RunningFilter::fire_burst(BurstShape shape, Progress& progress) {
  const bool pushes_any = shape.push == any_rate;
  const std::span<std::byte> room = output_.make_room(pushes_any ? 0 : shape.firings * shape.push);
  shape.output = room.data();
  shape.room = pushes_any ? room.size() / output_.type().size : shape.push;
  CheckedBurst burst(shape, code_, output_, progress.firings);
  try {
    if (progress.firings == 0 && code_.fire_initial) {
      code_.fire_initial(function_.get(), burst);
    } else {
      fire_(function_.get(), burst);
    }
  } catch (const InputRunsOut& shortage) {
    account_for(burst, progress);
    const Count declared = shape.pop == any_rate ? taken_.window : shape.window;
    if (!may_run_out(shape) || (declared != 0 && shortage.wanted > declared)) {
      throw std::logic_error(fmt::format("it has declared that it peeks at {}, but peeks at {}",
                                         declared, shortage.wanted));
    }
    return shortage.wanted;
  } catch (...) {
    account_for(burst, progress);
    throw;
  }
  account_for(burst, progress);
  if (shape.pop == any_rate) {
    last_pop_ = burst.popped();
    check_that_it_pops(burst);
  }
  return std::nullopt;
}

void RunningFilter::account_for(const CheckedBurst& burst, Progress& progress) {
  progress.firings += burst.done();
  progress.popped += burst.popped();
  output_.extend(burst.pushed());
  if (code_.sendings.empty()) {
    return;
  }
  for (const Mail::Message& message : burst.messages()) {
    if (posted_ <= message.firing && message.firing < progress.firings) {
      mail_.post(id_, message);
    }
  }
  posted_ = std::max(posted_, progress.firings);
  mail_.note_progress(id_, posted_);
}

void RunningFilter::check_that_it_pops(const CheckedBurst& burst) {
  pushed_since_pop_ = burst.popped() > 0 ? 0 : pushed_since_pop_ + burst.pushed();
  // A stateless filter would do the same again.
  const Count most_bytes = code_.copy != nullptr ? most_mebibytes_waiting << 20 : 0;
  if (pushed_since_pop_ * output_.type().size > most_bytes) {
    throw std::logic_error("it keeps pushing, and pops nothing");
  }
}

}  // namespace tagflow::detail::filters

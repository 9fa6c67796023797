#pragma once

#include <tagflow/graph/kernel.hpp>
#include <tagflow/skeletons/fields/detail/row.hpp>
#include <tagflow/skeletons/fields/instance.hpp>
#include <tagflow/skeletons/stream/detail/holders.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace tagflow::detail {

template <class Body, class... Slots>
concept BodyWithoutInstance = std::invocable<Body&, typename Slots::Argument...>;

template <class Body, class... Slots>
concept BodyFor = BodyWithoutInstance<Body, Slots...> ||
                  std::invocable<Body&, typename Slots::Argument..., fields::Instance>;

/// Not through std::invoke, which would move, and so copy, an Array that is taken by value.
template <bool is_dense, class Body, class... Slots>
decltype(auto) call_body(Body& body, const Row& row, Coordinate instance, Slots&... slots) {
  if constexpr (BodyWithoutInstance<Body, Slots...>) {
    return body(slots.template open<is_dense>(instance)...);
  } else {
    return body(slots.template open<is_dense>(instance)..., fields::Instance(row, instance));
  }
}

template <class Body, class... Slots>
using ResultOfBody = std::remove_cvref_t<decltype(call_body<false>(
    std::declval<Body&>(), std::declval<const Row&>(), 0, std::declval<Slots&>()...))>;

template <class Slot>
using TargetOf = std::byte*;

/// The loop over a row.
template <class Body, class... Slots>
class RowLoop {
 public:
  static void run(Body& body, Row& row) {
    if constexpr (std::is_const_v<Body> && (Slots::may_be_vectorised && ...)) {
      if (row.is_dense) {
        run_dense(body, row, Slots(row).target()...);
        return;
      }
    }
    run_instances<false>(body, row, Slots(row)..., Slots(row).target()...);
  }

 private:
  /// Fields are written once, so nothing that the body reads lies where its stores go. Knowing
  /// that, the compiler can take the body's constants out of the loop, and vectorise it.
  [[gnu::flatten, gnu::noinline]] static void run_dense(Body& body, Row& row,
                                                        TargetOf<Slots> __restrict... targets) {
    run_instances<true>(body, row, Slots(row)..., targets...);
  }

  template <bool is_dense>
  static void run_instances(Body& body, Row& row, Slots... slots, TargetOf<Slots>... targets) {
    const Row fixed = row;
    Coordinate instance = 0;
    try {
      if constexpr (is_dense) {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC ivdep
#endif
        for (; instance < fixed.instances; ++instance) {
          run_instance<true>(body, fixed, instance, slots..., targets...);
        }
      } else {
        for (; instance < fixed.instances; ++instance) {
          run_instance<false>(body, fixed, instance, slots..., targets...);
        }
      }
    } catch (...) {
      row.failed = instance;
      throw;
    }
  }

  template <bool is_dense>
  static void run_instance(Body& body, const Row& row, Coordinate instance, Slots&... slots,
                           TargetOf<Slots>... targets) {
    if constexpr (std::is_void_v<ResultOfBody<Body, Slots...>>) {
      call_body<is_dense>(body, row, instance, slots...);
    } else {
      row.task.item = Value::of(call_body<is_dense>(body, row, instance, slots...));
    }
    (slots.template close<is_dense>(instance, targets), ...);
  }
};

template <class Holder, class... Slots>
class SweepKernel final : public Holder {
  using Body = typename Holder::Function;

 public:
  template <class Given>
  SweepKernel(Given given, SweepProgram program)
      : Holder(std::move(given)), program_(std::move(program)) {}

  void fire(Inputs inputs, Outputs& /*outputs*/, Firing& firing) override {
    this->use(firing, [&](Body& body) {
      run_sweep(program_, *inputs.front().read<SweepTask*>(), firing,
                [&body](Row& row) { RowLoop<Body, Slots...>::run(body, row); });
    });
  }

 private:
  SweepProgram program_;
};

}  // namespace tagflow::detail

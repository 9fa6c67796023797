#pragma once

#include <tagflow/graph/value_type.hpp>
#include <tagflow/skeletons/fields/detail/declaration.hpp>
#include <tagflow/skeletons/fields/detail/slots.hpp>
#include <tagflow/skeletons/fields/detail/sweep_kernel.hpp>
#include <tagflow/skeletons/fields/detail/system.hpp>
#include <tagflow/skeletons/fields/field.hpp>

#include <concepts>
#include <memory>
#include <source_location>
#include <type_traits>
#include <utility>

namespace tagflow {
namespace detail {

/// What the slots of a kernel add up to.
template <class Taken, std::size_t fetch_count, std::size_t store_count>
struct Signature {
  /// Void if it takes no stream's items.
  using Item = Taken;
  static constexpr std::size_t fetches = fetch_count;
  static constexpr std::size_t stores = store_count;
};

/// Whether a body holds state, and so must be called for one instance at a time.
template <class Given, class... Slots>
constexpr bool holds_state() {
  if constexpr (is_factory<Given>) {
    static_assert(Given::sharing != Sharing::rank,
                  "tagflow: a kernel on fields cannot be per_rank; use per_worker or deferred");
    return Given::sharing == Sharing::node;
  } else {
    return !BodyFor<const Given, Slots...>;
  }
}

}  // namespace detail

namespace fields {

/// Stands for the kernel that takes a stream's items, and the one that gives items (streams.hpp).
template <class Item>
struct Inlet {};

template <class Item>
struct Outlet {};

/// Declares one kernel. Each fetch, store and `take` gives its body the next parameter, and `body`
/// or `give` adds it to its program.
///
/// The kernel has an instance for each value of the variables that it uses. Its calls are
/// concurrent, unless it holds state, stores nothing, or takes or gives items. The template's
/// parameters are for the library's own use.
template <class Signature = detail::Signature<void, 0, 0>, class... Slots>
class [[nodiscard]] KernelBuilder {
  using Origin = std::source_location;
  using Item = typename Signature::Item;
  static constexpr std::size_t fetches = Signature::fetches;
  static constexpr std::size_t stores = Signature::stores;

 public:
  /// For the library's own use.
  KernelBuilder(detail::SystemDraft& system, detail::KernelDeclaration kernel)
      : system_(&system), kernel_(std::move(kernel)) {}

  /// The body gets the selection's Value. `edge` says what lies beyond the field.
  template <class T, detail::Form form>
  auto fetch(const Selection<T, form>& selection, Edge edge = Edge::none,
             Origin origin = Origin::current()) && {
    detail::declare_fetch(kernel_, selection.written(), edge, origin);
    return with<detail::Signature<Item, fetches + 1, stores>,
                detail::FetchSlot<T, form, fetches>>();
  }

  /// The body gets a `Value&` of zeros to fill in. An Array starts with the extents that are fixed,
  /// and must end with them too. For a set, it holds the elements to be added.
  template <class T, detail::Form form>
  auto store(const Selection<T, form>& selection, Origin origin = Origin::current()) && {
    return with_store<detail::Latitude::none>(selection, origin);
  }

  /// The body gets a `Store<Value>&`, and may leave it alone.
  template <class T, detail::Form form>
  auto store_if(const Selection<T, form>& selection, Origin origin = Origin::current()) && {
    return with_store<detail::Latitude::all>(selection, origin);
  }

  /// The same, for a body that always stores, and only decides whether that is final. As with
  /// `store`, there is then no instance whose index expression falls outside the field.
  template <class T, detail::Form form>
  auto store_final_if(const Selection<T, form>& selection, Origin origin = Origin::current()) && {
    return with_store<detail::Latitude::finality>(selection, origin);
  }

  /// The body gets a `const Taken&` from a stream, one for each age.
  template <class Taken>
    requires std::is_void_v<Item>
  auto take() && {
    kernel_.taken = &detail::value_type_of<Taken>;
    kernel_.shape.is_aged[0] = true;
    return with<detail::Signature<Taken, fetches, stores>, detail::ItemSlot<Taken>>();
  }

  /// `variable` goes 0, `step`, 2 `step`, and so on.
  KernelBuilder step(IndexVariable variable, std::int64_t step) && {
    kernel_.shape.steps.at(variable.number) = step;
    return std::move(*this);
  }

  /// Gives the kernel that age, even if no fetch or store uses it.
  KernelBuilder aged(AgeVariable variable = variables::a) && {
    kernel_.shape.is_aged.at(variable.level) = true;
    return std::move(*this);
  }

  /// All its instances fire there.
  KernelBuilder on_rank(Rank rank) && {
    kernel_.pin = rank;
    return std::move(*this);
  }

  /// `function` may take an Instance last, and may be replaced by `deferred` or `per_worker`.
  /// Returns an Inlet if it takes items. Throws Error unless it is clear which instances there are.
  template <class Body>
  auto body(Body function) && {
    constexpr bool is_serial =
        detail::holds_state<Body, Slots...>() || stores == 0 || !std::is_void_v<Item>;
    add<is_serial, false>(std::move(function));
    if constexpr (!std::is_void_v<Item>) {
      return Inlet<Item>();
    }
  }

  /// As `body`, for a body whose results form a stream, in age order. Returns its Outlet.
  template <class Body>
    requires std::is_void_v<Item>
  auto give(Body function) && {
    using Result = detail::ResultOfBody<typename detail::HolderOf<false, Body>::Function, Slots...>;
    kernel_.given = &detail::value_type_of<Result>;
    add<true, true>(std::move(function));
    return Outlet<Result>();
  }

 private:
  template <class Extended, class Slot>
  KernelBuilder<Extended, Slots..., Slot> with() {
    return {*system_, std::move(kernel_)};
  }

  template <detail::Latitude latitude, class T, detail::Form form>
  auto with_store(const Selection<T, form>& selection, const Origin& origin) {
    detail::declare_store(kernel_, selection.written(), form, latitude, origin);
    return with<detail::Signature<Item, fetches, stores + 1>,
                detail::StoreSlot<T, form, stores, latitude != detail::Latitude::none>>();
  }

  template <bool is_serial, bool gives, class Body>
  void add(Body function) {
    using Holder = detail::HolderOf<!is_serial, Body>;
    using Function = typename Holder::Function;
    static_assert(detail::BodyFor<Function, Slots...>,
                  "tagflow: a kernel's body needs a parameter for each fetch and store, in their "
                  "order, and may take an Instance after them");
    if constexpr (detail::BodyFor<Function, Slots...>) {
      static_assert(std::is_void_v<detail::ResultOfBody<Function, Slots...>> != gives,
                    "tagflow: a body returns nothing to `body`, and an item to `give`");
      if (is_serial) {
        kernel_.shape.ordering =
            stores == 0 && !gives ? detail::Ordering::shared : detail::Ordering::own;
      }
      system_->add_sweep(std::move(kernel_), [&function](detail::SweepProgram program) {
        return std::make_unique<detail::SweepKernel<Holder, Slots...>>(std::move(function),
                                                                       std::move(program));
      });
    }
  }

  detail::SystemDraft* system_;
  detail::KernelDeclaration kernel_;
};

}  // namespace fields
}  // namespace tagflow

#pragma once

// A holder is the part of a kernel that owns the user's function, and lends it to one instruction
// through `use(firing, action)`. Its `Function` is const where instructions share it.

#include <tagflow/graph/error.hpp>
#include <tagflow/graph/kernel.hpp>
#include <tagflow/skeletons/stream/detail/persistence.hpp>
#include <tagflow/skeletons/stream/factory.hpp>
#include <tagflow/skeletons/stream/skeleton.hpp>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace tagflow::detail {

/// A factory may return a source, stage or sink in place of that step's function.
template <class Product>
auto& function_in(Product& product) {
  if constexpr (Skeleton<Product>) {
    return product.function();
  } else {
    return product;
  }
}

template <class Maker>
using FunctionMadeBy =
    std::remove_reference_t<decltype(function_in(std::declval<typename Maker::Product&>()))>;

template <class Maker>
std::unique_ptr<typename Maker::Product> manufacture(Maker& factory, Firing& firing) {
  using Product = typename Maker::Product;
  try {
    // NOLINTNEXTLINE(modernize-make-unique): that would move the product, which may not be movable.
    return std::unique_ptr<Product>(new Product(call_function(factory.make, firing)));
  } catch (const CancelledError&) {
    throw;
  } catch (...) {
    throw SetupError(current_exception_message());
  }
}

template <class Function>
std::optional<std::uint64_t> length_of(Function& function) {
  if constexpr (requires { std::optional<std::uint64_t>(function.length()); }) {
    return std::optional<std::uint64_t>(function.length());
  } else {
    return std::nullopt;
  }
}

template <class Function>
std::optional<std::uint64_t> length_of(std::reference_wrapper<Function>& function) {
  return length_of(function.get());
}

using Period = std::optional<std::chrono::duration<double>>;

template <class Function>
Period period_of(Function& function) {
  if constexpr (requires {
                  { function.period() } -> std::convertible_to<Period>;
                }) {
    return function.period();
  } else {
    return std::nullopt;
  }
}

template <class Function>
Period period_of(std::reference_wrapper<Function>& function) {
  return period_of(function.get());
}

template <class Function>
void finish_if_able(Function& function, Firing& firing) {
  if constexpr (requires { function.finish(firing); }) {
    function.finish(firing);
  } else if constexpr (requires { function.finish(); }) {
    function.finish();
  }
}

template <class Function>
void finish_if_able(std::reference_wrapper<Function>& function, Firing& firing) {
  finish_if_able(function.get(), firing);
}

/// A serial node's function, as the user gave it.
template <class Given>
class SerialHolder : public PersistentKernel<SerialHolder<Given>, Given> {
 public:
  using Function = Given;
  static constexpr bool exclusive = false;

  explicit SerialHolder(Given function) : function_(std::move(function)) {}

  std::optional<std::uint64_t> length() override { return length_of(function_); }
  Period period() override { return period_of(function_); }
  void finish(Firing& firing) override { finish_if_able(function_, firing); }
  Function& state_holder() { return function_; }

  template <class Action>
  void use(Firing& /*firing*/, Action action) {
    action(function_);
  }

 private:
  Given function_;
};

/// A serial node's function, which lives from the node's opening to its finish.
template <class Maker>
class DeferredHolder : public PersistentKernel<DeferredHolder<Maker>, FunctionMadeBy<Maker>> {
 public:
  using Function = FunctionMadeBy<Maker>;
  static constexpr bool exclusive = false;

  explicit DeferredHolder(Maker factory) : factory_(std::move(factory)) {}

  void open(Firing& firing) override { product_ = manufacture(factory_, firing); }
  std::optional<std::uint64_t> length() override { return length_of(function_in(*product_)); }
  Period period() override { return period_of(function_in(*product_)); }
  Function& state_holder() { return function_in(*product_); }

  void finish(Firing& firing) override {
    const auto finished = std::move(product_);
    finish_if_able(function_in(*finished), firing);
  }

  template <class Action>
  void use(Firing& /*firing*/, Action action) {
    action(function_in(*product_));
  }

 private:
  Maker factory_;
  std::unique_ptr<typename Maker::Product> product_;
};

/// A concurrent node's function, which all its instructions share.
template <class Given>
class SharedHolder : public PureKernel {
 public:
  using Function = const Given;
  static constexpr bool exclusive = false;

  explicit SharedHolder(Given function) : function_(std::move(function)) {}

  template <class Action>
  void use(Firing& /*firing*/, Action action) const {
    action(function_);
  }

 private:
  Given function_;
};

template <class Maker>
class PerRankHolder : public PureKernel {
 public:
  using Function = FunctionMadeBy<Maker>;
  static constexpr bool exclusive = true;

  explicit PerRankHolder(Maker factory) : factory_(std::move(factory)) {}

  void prepare(const Workforce& workforce) override {
    products_.resize(static_cast<std::size_t>(workforce.ranks));
  }

  template <class Action>
  void use(Firing& firing, Action action) {
    auto& product = products_[static_cast<std::size_t>(firing.rank())];
    if (!product) {
      product = manufacture(factory_, firing);
    }
    action(function_in(*product));
  }

 private:
  Maker factory_;
  /// By rank, since the simulator's ranks share a kernel.
  std::vector<std::unique_ptr<typename Maker::Product>> products_;
};

template <class Maker>
class PerWorkerHolder : public PureKernel {
 public:
  using Function = FunctionMadeBy<Maker>;
  static constexpr bool exclusive = false;

  explicit PerWorkerHolder(Maker factory) : factory_(std::move(factory)) {}

  void prepare(const Workforce& workforce) override {
    shelves_.resize(static_cast<std::size_t>(workforce.threads));
  }

  /// An object whose call threw is not used again: it may be in any state.
  template <class Action>
  void use(Firing& firing, Action action) {
    auto& idle = shelves_[static_cast<std::size_t>(firing.worker())].idle;
    if (idle.empty()) {
      idle.push_back(manufacture(std::as_const(factory_), firing));
    }
    auto product = std::move(idle.back());
    idle.pop_back();
    action(function_in(*product));
    idle.push_back(std::move(product));
  }

 private:
  /// Only its own thread touches a shelf, since a kernel never changes threads.
  struct alignas(64) Shelf {
    std::vector<std::unique_ptr<typename Maker::Product>> idle;
  };

  Maker factory_;
  std::vector<Shelf> shelves_;
};

template <bool concurrent, class Given>
auto choose_holder() {
  if constexpr (!is_factory<Given> && !concurrent) {
    return std::type_identity<SerialHolder<Given>>();
  } else if constexpr (!is_factory<Given>) {
    return std::type_identity<SharedHolder<Given>>();
  } else if constexpr (!concurrent) {
    return std::type_identity<DeferredHolder<Given>>();
  } else if constexpr (Given::sharing == Sharing::worker) {
    return std::type_identity<PerWorkerHolder<Given>>();
  } else {
    static_assert(Given::sharing == Sharing::rank,
                  "tagflow: no one rank owns a stage inside a farm or scm, so it cannot be "
                  "deferred; use per_worker or per_rank");
    return std::type_identity<PerRankHolder<Given>>();
  }
}

/// The holder for a function or factory that a user has given to a step.
template <bool concurrent, class Given>
using HolderOf = typename decltype(choose_holder<concurrent, Given>())::type;

}  // namespace tagflow::detail

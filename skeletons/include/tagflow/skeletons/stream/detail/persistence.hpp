#pragma once

// How the state of a serial function gets into a checkpoint: through its members `checkpoint()` and
// `resume(state)`, or else through those that cereal asks for.

#include <tagflow/graph/kernel.hpp>
#include <tagflow/graph/sendable.hpp>
#include <tagflow/skeletons/stream/stateless.hpp>

#include <cstdint>
#include <functional>
#include <type_traits>
#include <utility>

namespace tagflow::detail {

template <class Function>
using StateOf = std::remove_cvref_t<decltype(std::declval<Function&>().checkpoint())>;

template <class Function>
concept Resumable = requires(Function& function) { function.resume(StateOf<Function>()); } &&
                    sendable<StateOf<Function>>;

template <class Function>
concept Serialisable = requires(Function& function, ParcelReader& reader) {
  function.serialize(reader);
} || requires(Function& function, ParcelWriter& writer, ParcelReader& reader) {
  std::as_const(function).save(writer);
  function.load(reader);
};

template <class Function>
constexpr Persistence persistence_of() {
  if constexpr (InstanceOf<Function, std::reference_wrapper>) {
    return persistence_of<typename Function::type>();
  } else if constexpr (is_declared_stateless<Function>) {
    return Persistence::stateless;
  } else if constexpr (Resumable<Function> || Serialisable<Function>) {
    return Persistence::saved;
  } else if constexpr (std::is_empty_v<Function> || !std::is_class_v<Function>) {
    return Persistence::empty;
  } else {
    return Persistence::unknown;
  }
}

template <class Function>
void save_state(Function& function, ParcelWriter& writer) {
  if constexpr (InstanceOf<Function, std::reference_wrapper>) {
    save_state(function.get(), writer);
  } else if constexpr (Resumable<Function>) {
    writer(function.checkpoint());
  } else if constexpr (Serialisable<Function>) {
    writer(function);
  }
}

template <class Function>
void restore_state(Function& function, ParcelReader& reader) {
  if constexpr (InstanceOf<Function, std::reference_wrapper>) {
    restore_state(function.get(), reader);
  } else if constexpr (Resumable<Function>) {
    StateOf<Function> state{};
    reader(state);
    function.resume(std::move(state));
  } else if constexpr (Serialisable<Function>) {
    reader(function);
  }
}

template <class Function>
std::uint64_t identity_of(Function& function) {
  if constexpr (InstanceOf<Function, std::reference_wrapper>) {
    return identity_of(function.get());
  } else if constexpr (requires { function.identity(); }) {
    static_assert(sendable<std::remove_cvref_t<decltype(function.identity())>>,
                  "tagflow: identity() must return a sendable value, such as a string");
    return digest_of(pack(function.identity()));
  } else {
    return 0;
  }
}

/// A kernel whose state is that of `Derived::state_holder()`.
template <class Derived, class Function>
class PersistentKernel : public Kernel {
 public:
  Persistence persistence() const override { return persistence_of<Function>(); }
  std::uint64_t identity() override { return identity_of(holder()); }
  void save(ParcelWriter& writer) override { save_state(holder(), writer); }
  void restore(ParcelReader& reader) override { restore_state(holder(), reader); }

 private:
  friend Derived;
  PersistentKernel() = default;

  Function& holder() { return static_cast<Derived&>(*this).state_holder(); }
};

/// A kernel whose function is the user's, and concurrent.
class PureKernel : public Kernel {
 public:
  bool is_pure() const override { return true; }
  Persistence persistence() const override { return Persistence::stateless; }
};

}  // namespace tagflow::detail

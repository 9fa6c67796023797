#pragma once

#include <tagflow/graph/pooled.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

namespace tagflow::detail {

/// Why a token holds no value. Of several, the one that is listed first is passed on.
enum class Gap : std::uint8_t {
  /// A failure has ended its age.
  discarded,
  /// A kernel has thrown, and a node further on will recover from that. The token has the cause.
  failed,
  /// Its item took the other side of a branch.
  bypassed,
  /// Its item was filtered out.
  absent,
};

/// What a token carries, with its type erased. The edge that it travels on knows the type.
///
/// Small plain values lie inline. Any other lies in a box that moves or is shared, so the object
/// itself is never copied.
class Value {
 public:
  Value() noexcept = default;
  explicit Value(Gap gap) noexcept : state_(static_cast<std::uint64_t>(gap) << gap_shift) {}

  template <class Source>
  Value(std::in_place_t /*tag*/, Source&& source) {
    using T = std::remove_cvref_t<Source>;
    if constexpr (fits_inline<T>) {
      new (bytes_.data()) T(std::forward<Source>(source));
      state_ = present_bit;
    } else {
      new (bytes_.data()) Box*(new BoxOf<T>(std::in_place, std::forward<Source>(source)));
      state_ = present_bit | boxed_bit;
    }
  }

  template <class Source>
  static Value of(Source&& source) {
    return {std::in_place, std::forward<Source>(source)};
  }

  /// A failed token, whose `cause` can be read like a value.
  template <class Cause>
  static Value failed_by(Cause cause) {
    static_assert(!fits_inline<Cause>);
    Value token = of(std::move(cause));
    token.state_ = Value(Gap::failed).state_ | boxed_bit;
    return token;
  }

  Value(Value&& other) noexcept : bytes_(other.bytes_), state_(std::exchange(other.state_, 0)) {}

  Value& operator=(Value&& other) noexcept {
    if (this != &other) {
      let_go();
      bytes_ = other.bytes_;
      state_ = std::exchange(other.state_, 0);
    }
    return *this;
  }

  ~Value() { let_go(); }

  bool has_value() const noexcept { return (state_ & present_bit) != 0; }

  /// Meaningful only without a value.
  Gap gap() const noexcept { return static_cast<Gap>((state_ >> gap_shift) & 3); }
  bool is_discarded() const noexcept { return !has_value() && gap() == Gap::discarded; }
  bool has_failed() const noexcept { return !has_value() && gap() == Gap::failed; }

  /// In a traced run, the firing that made the token: a number of 60 bits. Otherwise zero.
  std::uint64_t maker() const noexcept { return state_ >> maker_shift; }
  void set_maker(std::uint64_t maker) noexcept {
    state_ = (state_ & ((1U << maker_shift) - 1)) | (maker << maker_shift);
  }

  /// Another handle on the same object. Neither may be taken from while both live.
  Value share() const noexcept {
    if (is_boxed()) {
      box()->references.fetch_add(1, std::memory_order_relaxed);
    }
    Value shared;
    shared.bytes_ = bytes_;
    shared.state_ = state_;
    return shared;
  }

  /// The value must hold a T.
  template <class T>
  const T& read() const noexcept {
    if constexpr (fits_inline<T>) {
      return *std::launder(reinterpret_cast<const T*>(bytes_.data()));
    } else {
      return static_cast<const BoxOf<T>*>(box())->object;
    }
  }

  /// Offers the object to be moved from. The value must hold a T that nothing else reads,
  /// unless T is const.
  template <class T>
  T&& take() noexcept {
    return std::move(const_cast<T&>(read<std::remove_const_t<T>>()));
  }

 private:
  static constexpr std::size_t inline_bytes = 24;

  template <class T>
  static constexpr bool fits_inline =
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer is a value like any other.
      std::is_trivially_copyable_v<T> && sizeof(T) <= inline_bytes && alignof(T) <= alignof(void*);

  // The parts of `state_`, which is one word so that a move is quick.
  static constexpr std::uint64_t present_bit = 1;
  static constexpr std::uint64_t boxed_bit = 2;
  static constexpr int gap_shift = 2;
  static constexpr int maker_shift = 4;

  struct Box : Pooled {
    Box() noexcept { count_boxes(1); }
    virtual ~Box() { count_boxes(-1); }
    std::atomic<std::uint32_t> references = 1;
  };

  template <class T>
  struct BoxOf final : Box {
    template <class Source>
    BoxOf(std::in_place_t /*tag*/, Source&& source) : object(std::forward<Source>(source)) {}
    T object;
  };

  bool is_boxed() const noexcept { return (state_ & boxed_bit) != 0; }
  Box* box() const noexcept { return *std::launder(reinterpret_cast<Box* const*>(bytes_.data())); }

  void let_go() noexcept {
    if (!is_boxed()) {
      return;
    }
    // The only handle cannot be shared meanwhile, and so needs no locked instruction.
    std::atomic<std::uint32_t>& references = box()->references;
    if (references.load(std::memory_order_acquire) == 1 ||
        references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
      delete box();
    }
  }

  alignas(void*) std::array<std::byte, inline_bytes> bytes_{};
  /// Zero is a discarded token.
  std::uint64_t state_ = 0;
};

using Values = PooledVector<Value>;

template <class Source>
void append(Values& values, Source&& source) {
  values.emplace_back(std::in_place, std::forward<Source>(source));
}

}  // namespace tagflow::detail

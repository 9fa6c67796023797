#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/graph/pooled.hpp>
#include <tagflow/skeletons/filters/detail/raw_items.hpp>

#include <cstddef>
#include <memory>
#include <span>

#include "filters/compiling/flow.hpp"

namespace tagflow::detail::filters {

/// The items of one edge from position `begin` to `end`, side by side in memory.
class Tape {
 public:
  explicit Tape(const ElementType& type) noexcept : type_(&type) {}
  /// It uses `memory` for as long as that suffices. The type must be plain.
  Tape(const ElementType& type, std::span<std::byte> memory) noexcept;
  Tape(Tape&& other) noexcept;
  ~Tape();

  const ElementType& type() const noexcept { return *type_; }
  Count begin() const noexcept { return end_ - size_; }
  Count end() const noexcept { return end_; }
  std::size_t size() const noexcept { return size_; }

  /// From `begin` to `end`, inclusive.
  std::byte* at(Count position) const noexcept { return items_ + bytes_of(position - begin()); }

  /// Returns the raw memory after the end, which has room for `count` items or more. If it must
  /// move for that, so do the first `constructed` there.
  std::span<std::byte> make_room(std::size_t count, std::size_t constructed = 0);
  /// Adds so many items that have been constructed there.
  void extend(std::size_t count) noexcept {
    size_ += count;
    end_ += count;
  }

  void append_copies(const std::byte* items, std::size_t count);
  void append_moved(std::byte* items, std::size_t count);

  /// Like `append_copies`, but only refers to the items, until `keep`. They must be copyable, and
  /// equals of all that the tape holds must lie just before them.
  void borrow(const std::byte* items, std::size_t count) noexcept;
  /// Copies what it has borrowed.
  void keep();

  /// A position beyond the end means the end.
  void drop_before(Count position) noexcept;
  /// Takes back the last items. They must not be borrowed.
  void drop_from(Count position) noexcept;
  /// Drops all, and goes on at `position`.
  void restart_at(Count position) noexcept;

 private:
  std::size_t bytes_of(std::size_t count) const noexcept { return count * type_->size; }
  void relocate(std::byte* to, std::size_t count);

  const ElementType* type_;
  Buffer storage_;
  std::span<std::byte> memory_;
  std::byte* items_ = nullptr;
  std::size_t size_ = 0;
  Count end_ = 0;
  bool is_borrowed_ = false;
};

/// Tapes that tokens refer to are made for every call of a module.
template <class... Arguments>
std::shared_ptr<Tape> make_tape(const ElementType& type, Arguments... arguments) {
  return std::allocate_shared<Tape>(PoolAllocator<Tape>(), type, arguments...);
}

/// All that is on `tape`, which must not move or drop them any more.
RawItems items_on(std::shared_ptr<const Tape> tape);

}  // namespace tagflow::detail::filters

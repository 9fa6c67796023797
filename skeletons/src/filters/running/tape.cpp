#include "filters/running/tape.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail::filters {

Tape::Tape(const ElementType& type, std::span<std::byte> memory) noexcept
    : type_(&type), memory_(memory), items_(memory.data()) {}

Tape::Tape(Tape&& other) noexcept
    : type_(other.type_),
      storage_(std::move(other.storage_)),
      memory_(other.memory_),
      items_(other.items_),
      size_(std::exchange(other.size_, 0)),
      end_(other.end_),
      is_borrowed_(other.is_borrowed_) {}

Tape::~Tape() {
  drop_before(end_);
}

std::span<std::byte> Tape::make_room(std::size_t count, std::size_t constructed) {
  keep();
  const std::size_t needed = bytes_of(size_ + count);
  if (static_cast<std::size_t>(items_ - memory_.data()) + needed > memory_.size()) {
    // With half of it spare, a tape seldom moves, and its items never overlap their old place.
    const std::size_t roomy = size_ + constructed == 0 ? needed : 2 * needed;
    if (roomy <= memory_.size()) {
      relocate(memory_.data(), size_ + constructed);
    } else {
      Buffer larger(roomy);
      const std::span<std::byte> memory = larger.edit();
      relocate(memory.data(), size_ + constructed);
      storage_ = std::move(larger);
      memory_ = memory;
    }
  }
  return {at(end_), memory_.data() + memory_.size()};
}

void Tape::relocate(std::byte* to, std::size_t count) {
  type_->move(items_, to, count);
  type_->destroy(items_, count);
  items_ = to;
}

void Tape::append_copies(const std::byte* items, std::size_t count) {
  type_->copy(items, make_room(count).data(), {.length = count});
  extend(count);
}

void Tape::append_moved(std::byte* items, std::size_t count) {
  type_->move(items, make_room(count).data(), count);
  extend(count);
}

void Tape::borrow(const std::byte* items, std::size_t count) noexcept {
  const std::size_t held = size_;
  drop_before(end_);
  // Nothing writes to a borrowed tape.
  items_ = const_cast<std::byte*>(items) - bytes_of(held);
  is_borrowed_ = true;
  size_ = held;
  extend(count);
}

void Tape::keep() {
  if (is_borrowed_) {
    const std::byte* borrowed = items_;
    const std::size_t count = size_;
    restart_at(begin());
    append_copies(borrowed, count);
  }
}

void Tape::drop_before(Count position) noexcept {
  const std::size_t count = std::clamp(position, begin(), end_) - begin();
  if (!is_borrowed_ && !type_->is_plain) {
    type_->destroy(items_, count);
  }
  items_ += bytes_of(count);
  size_ -= count;
  if (size_ == 0) {
    items_ = memory_.data();
    is_borrowed_ = false;
  }
}

void Tape::drop_from(Count position) noexcept {
  type_->destroy(at(position), end_ - position);
  size_ -= end_ - position;
  end_ = position;
  drop_before(begin());
}

void Tape::restart_at(Count position) noexcept {
  drop_before(end_);
  end_ = position;
}

RawItems items_on(std::shared_ptr<const Tape> tape) {
  return {.type = &tape->type(),
          .data = tape->at(tape->begin()),
          .size = tape->size(),
          .owner = std::move(tape)};
}

}  // namespace tagflow::detail::filters

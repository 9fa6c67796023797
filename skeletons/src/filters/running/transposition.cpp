#include "filters/running/transposition.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace tagflow::detail::filters {
namespace {

/// Every processor with vectors has registers of this size, and can interleave two.
constexpr std::size_t register_bytes = 16;
constexpr std::size_t cache_line_bytes = 64;

/// As many registers as one holds numbers.
template <class Number>
class Square {
 public:
  static constexpr std::size_t side = register_bytes / sizeof(Number);

  /// Writes the columns of the rows at `from(i)` to `to(i)`.
  template <class From, class To>
  static void transpose(From from, To to) {
    Rows rows;
    unrolled([&](std::size_t row) { std::memcpy(&rows.all[row], from(row), register_bytes); });
    // Each perfect shuffle of all the numbers rotates the bits of their index by one.
#pragma GCC unroll 4
    for (std::size_t width = 1; width < side; width *= 2) {
      rows = shuffled(rows, std::make_index_sequence<side>());
    }
    unrolled([&](std::size_t row) { std::memcpy(to(row), &rows.all[row], register_bytes); });
  }

 private:
  using Row [[gnu::vector_size(register_bytes)]] = Number;

  struct Rows {
    Row all[side];  // NOLINT(modernize-avoid-c-arrays): a template would drop the attribute.
  };

  template <class Action>
  static void unrolled(Action action) {
    [&]<std::size_t... rows>(std::index_sequence<rows...>) {
      (action(rows), ...);
    }(std::make_index_sequence<side>());
  }

  template <std::size_t half, std::size_t... places>
  static Row interleaved(Row first, Row second, std::index_sequence<places...> /*places*/) {
    return __builtin_shufflevector(first, second,
                                   ((half * side / 2) + (places / 2) + (places % 2 * side))...);
  }

  template <std::size_t... numbers>
  static Rows shuffled(const Rows& rows, std::index_sequence<numbers...> places) {
    return {{interleaved<numbers % 2>(rows.all[numbers / 2], rows.all[(numbers + side) / 2],
                                      places)...}};
  }
};

/// A processor does not foresee so many streams at once. It ignores an address that is not there.
void prefetch_ahead(const std::byte* place) {
  const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(place) + (4 * cache_line_bytes);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not go beyond its array.
  __builtin_prefetch(reinterpret_cast<const void*>(ahead));
}

/// The side that is const is read.
template <class Number, class RowByte, class LaneByte>
class Transposer {
 public:
  Transposer(const LaneRows<RowByte>& rows, LaneByte* lanes) : rows_(rows), lanes_(lanes) {}

  void move(std::size_t count) const {
    const std::size_t whole = count - (count % side);
    for (std::size_t first = 0; first < whole; first += tile) {
      move_tile(first, std::min(first + tile, whole));
    }
    for (std::size_t place = whole; place < count; ++place) {
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        move_number(lane, place);
      }
    }
  }

 private:
  static constexpr std::size_t side = Square<Number>::side;
  /// A cache line of each row, so that no line on either side is visited twice.
  static constexpr std::size_t tile = cache_line_bytes / sizeof(Number);

  RowByte* in_rows(std::size_t lane, std::size_t place) const {
    return rows_[lane] + (place * sizeof(Number));
  }

  LaneByte* in_lanes(std::size_t lane, std::size_t place) const {
    return lanes_ + (((place * lane_count) + lane) * sizeof(Number));
  }

  void move_tile(std::size_t first, std::size_t end) const {
    for (std::size_t lane = 0; lane < lane_count; lane += side) {
      for (std::size_t i = 0; i < side; ++i) {
        prefetch_ahead(in_rows(lane + i, first));
      }
      for (std::size_t place = first; place < end; place += side) {
        move_square(lane, place);
      }
    }
  }

  void move_square(std::size_t lane, std::size_t place) const {
    const auto row = [&](std::size_t i) { return in_rows(lane + i, place); };
    const auto column = [&](std::size_t i) { return in_lanes(lane, place + i); };
    if constexpr (std::is_const_v<RowByte>) {
      Square<Number>::transpose(row, column);
    } else {
      Square<Number>::transpose(column, row);
    }
  }

  void move_number(std::size_t lane, std::size_t place) const {
    if constexpr (std::is_const_v<RowByte>) {
      std::memcpy(in_lanes(lane, place), in_rows(lane, place), sizeof(Number));
    } else {
      std::memcpy(in_rows(lane, place), in_lanes(lane, place), sizeof(Number));
    }
  }

  /// A copy, so that the compiler knows that no number is written over it.
  LaneRows<RowByte> rows_;
  LaneByte* lanes_;
};

template <class Number, class RowByte, class LaneByte>
[[gnu::flatten]] void transpose(const LaneRows<RowByte>& rows, LaneByte* lanes, std::size_t count) {
  Transposer<Number, RowByte, LaneByte>(rows, lanes).move(count);
}

template <class RowByte, class LaneByte>
void transpose_any(const LaneRows<RowByte>& rows, LaneByte* lanes, std::size_t count,
                   std::size_t number_bytes) {
  switch (number_bytes) {
    case 1:
      transpose<std::uint8_t>(rows, lanes, count);
      break;
    case 2:
      transpose<std::uint16_t>(rows, lanes, count);
      break;
    case 4:
      transpose<std::uint32_t>(rows, lanes, count);
      break;
    default:
      transpose<std::uint64_t>(rows, lanes, count);
  }
}

}  // namespace

void rows_to_lanes(const LaneRows<const std::byte>& rows, std::byte* lanes, std::size_t count,
                   std::size_t number_bytes) {
  transpose_any(rows, lanes, count, number_bytes);
}

void lanes_to_rows(const std::byte* lanes, const LaneRows<std::byte>& rows, std::size_t count,
                   std::size_t number_bytes) {
  transpose_any(rows, lanes, count, number_bytes);
}

}  // namespace tagflow::detail::filters

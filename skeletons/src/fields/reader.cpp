#include "fields/reader.hpp"

#include <tagflow/graph/reach.hpp>

#include <algorithm>
#include <span>
#include <utility>

namespace tagflow::detail {
namespace {

/// A copy of this size is still in the core's own cache when it is read.
constexpr Coordinate most_copied_bytes = 128 << 10;

/// A stretch of a window, and the positions that it shows: as many, or one over and over.
struct Stretch {
  Interval shown;
  Interval source;
};

using Stretches = PooledVector<Stretch>;

Stretches stretches_of(Interval window, Edge edge, Coordinate extent) {
  Stretches stretches;
  if (edge == Edge::wrap) {
    for (Coordinate begin = window.begin; begin < window.end; begin = stretches.back().shown.end) {
      const Coordinate source = ((begin % extent) + extent) % extent;
      const Coordinate count = std::min(window.end - begin, extent - source);
      stretches.push_back({{begin, begin + count}, {source, source + count}});
    }
    return stretches;
  }
  const Interval inside = overlap(window, {0, extent});
  stretches.push_back({inside, inside});
  if (edge == Edge::clamp) {
    stretches.push_back({{window.begin, std::min<Coordinate>(window.end, 0)}, {0, 1}});
    stretches.push_back({{std::max(window.begin, extent), window.end}, {extent - 1, extent}});
  }
  std::erase_if(stretches, [](const Stretch& stretch) { return length(stretch.shown) == 0; });
  return stretches;
}

/// One block of a copy.
struct Transfer {
  const Piece* piece;
  Box source;
  Box shown;
};

using Transfers = PooledVector<Transfer>;

/// Adds what `piece` has of a block whose sides are stretches.
void add_transfers(const Piece& piece, const Box& source, const Box& shown, Transfers& transfers) {
  const Box wanted = overlap(source, piece.patch.filled_within);
  for (const Box& claimed : piece.patch.claimed.boxes()) {
    Transfer transfer{&piece, overlap(claimed, wanted), shown};
    if (is_empty(transfer.source)) {
      continue;
    }
    for (std::size_t side = 0; side < most_dimensions; ++side) {
      if (length(source[side]) == length(shown[side])) {
        const Coordinate shift = shown[side].begin - source[side].begin;
        transfer.shown[side] = {transfer.source[side].begin + shift,
                                transfer.source[side].end + shift};
      }
    }
    transfers.push_back(transfer);
  }
}

Transfers find_transfers(const Access& fetch, const Supply& supply, const Box& window) {
  std::array<Stretches, most_dimensions> stretches;
  Box choices;
  for (std::size_t side = 0; side < most_dimensions; ++side) {
    const Edge edge = side < fetch.subscripts.size() ? fetch.edge : Edge::none;
    stretches[side] = stretches_of(window[side], edge, supply.extents[side]);
    choices[side].end = std::ssize(stretches[side]);
  }
  Transfers transfers;
  Point choice{};
  for (bool has_more = !is_empty(choices); has_more; has_more = advance_in(choices, choice)) {
    Box source;
    Box shown;
    for (std::size_t side = 0; side < most_dimensions; ++side) {
      const Stretch& stretch = stretches[side][static_cast<std::size_t>(choice[side])];
      source[side] = stretch.source;
      shown[side] = stretch.shown;
    }
    for (const std::shared_ptr<const Piece>& piece : supply.pieces) {
      add_transfers(*piece, source, shown, transfers);
    }
  }
  return transfers;
}

void carry_out(const Transfer& transfer, Piece& copy, std::size_t element_bytes) {
  const Piece& piece = *transfer.piece;
  Grid<const std::byte> from = grid_at(piece.elements.view().data(), piece.frame,
                                       first_point(transfer.source), element_bytes);
  for (std::size_t side = 0; side < most_dimensions; ++side) {
    if (length(transfer.source[side]) < length(transfer.shown[side])) {
      from.strides[side] = 0;
    }
  }
  copy_elements(
      from,
      grid_at(copy.elements.edit().data(), copy.frame, first_point(transfer.shown), element_bytes),
      lengths(transfer.shown), element_bytes);
}

}  // namespace

bool Reader::prepare(const Box& instances) {
  Box window = window_of(fetch_, instances, fetch_.array->extents);
  if (is_open(fetch_) && !close_window(window, instances)) {
    return false;
  }
  if (const Piece* holder = find_holder(window)) {
    read_from(*holder, window);
  } else if (WholeGeneration* whole = supply_.whole.get()) {
    std::call_once(whole->once, [&] { whole->piece = assemble(window, {}); });
    read_from(whole->piece, window);
  } else if (share_window(fetch_, instances) ||
             volume(window) <=
                 most_copied_bytes / static_cast<Coordinate>(fetch_.array->element_bytes)) {
    copy_ = assemble(window, std::move(copy_.elements));
    read_from(copy_, window);
  } else {
    return false;
  }
  return true;
}

FetchLane Reader::lane(const Point& first_instance, std::size_t side) const {
  if (elements_ == nullptr) {
    return {.extents = extents_};
  }
  const auto element_bytes = static_cast<Coordinate>(fetch_.array->element_bytes);
  return {.first = elements_ + (offsets_.of(first_instance) * element_bytes),
          .step = offsets_.step(side),
          .extents = extents_,
          .strides = strides_};
}

/// Ends the endless sides of `window` where its elements do, if that is the same for each instance.
bool Reader::close_window(Box& window, const Box& instances) const {
  const Region reach = reach_of(fetch_, instances, supply_.extents);
  Point ends{};
  bool is_uniform = share_window(fetch_, instances);
  for (const std::shared_ptr<const Piece>& piece : supply_.pieces) {
    is_uniform = is_uniform || piece->patch.claimed.contains(window);
    if (const Region filled = filled_by(piece->patch) & reach; !filled.empty()) {
      std::ranges::transform(ends, filled.bounds(), ends.begin(),
                             [](Coordinate end, Interval side) { return std::max(end, side.end); });
    }
  }
  for (std::size_t side = fetch_.subscripts.size(); side < most_dimensions; ++side) {
    window[side].end = window[side].end == endless ? ends[side] : window[side].end;
  }
  return is_uniform;
}

const Piece* Reader::find_holder(const Box& window) const {
  const auto whole_sides = [this](const Box& box) {
    return std::span(box).subspan(fetch_.subscripts.size());
  };
  // A slice must have no gaps.
  const auto holder = std::ranges::find_if(supply_.pieces, [&](const auto& piece) {
    return contains(piece->patch.filled_within, window) && piece->patch.claimed.contains(window) &&
           std::ranges::equal(whole_sides(piece->frame), whole_sides(window));
  });
  return holder != supply_.pieces.end() ? holder->get() : nullptr;
}

Piece Reader::assemble(const Box& window, Buffer room) const {
  const std::size_t element_bytes = fetch_.array->element_bytes;
  const bool has_room = std::cmp_greater_equal(room.size() / element_bytes, volume(window));
  Piece copy{.frame = window,
             .elements = has_room ? std::move(room) : room_for(window, element_bytes)};
  const Transfers transfers = find_transfers(fetch_, supply_, window);
  Coordinate unfilled = volume(window);
  for (const Transfer& transfer : transfers) {
    unfilled -= volume(transfer.shown);
  }
  if (unfilled != 0) {
    std::ranges::fill(copy.elements.edit(), std::byte{0});
  }
  for (const Transfer& transfer : transfers) {
    carry_out(transfer, copy, element_bytes);
  }
  return copy;
}

void Reader::read_from(const Piece& piece, const Box& window) {
  elements_ = is_empty(window) ? nullptr : piece.elements.view().data();
  offsets_ = WindowOffsets(fetch_, piece.frame);
  strides_ = strides_of(piece.frame);
  extents_ = lengths(window);
  std::ranges::transform(fetch_.subscripts, extents_.begin(), &Subscript::width);
}

}  // namespace tagflow::detail

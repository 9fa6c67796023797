#include "fields/harvester.hpp"

#include <fmt/format.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/reach.hpp>

#include <algorithm>
#include <span>

namespace tagflow::detail {
namespace {

/// Whether the windows of `instances` cover the box around them exactly once.
bool tile(const Access& store, const Box& instances) {
  std::array<int, most_dimensions> uses{};
  for (const Subscript& subscript : store.subscripts) {
    if (subscript.variable) {
      uses[*subscript.variable] += std::abs(subscript.pitch) == subscript.width ? 1 : 2;
    }
  }
  return std::ranges::equal(instances, uses,
                            [](Interval side, int used) { return length(side) == 1 || used == 1; });
}

void add_windows(const Access& store, const Box& instances, Boxes& windows) {
  if (tile(store, instances)) {
    windows.push_back(window_of(store, instances, store.array->extents));
    return;
  }
  Point instance = first_point(instances);
  do {
    windows.push_back(window_of(store, box_at(instance), store.array->extents));
  } while (advance_in(instances, instance));
}

std::string spell_extents(const Box& window, const StoreForm& form) {
  std::string text;
  for (std::size_t side = 0; side < most_dimensions; ++side) {
    if (form.is_kept[side]) {
      text += window[side].end == endless ? "[]" : fmt::format("[{}]", length(window[side]));
    }
  }
  return text;
}

}  // namespace

void harvest(Harvester& harvester, Coordinate instance, RawArray& stored) {
  harvester.take(instance, stored);
}

Harvester::Harvester(const SweepShape& sweep, const Access& store, const StoreForm& form,
                     const Ages& ages, const Box& instances, Harvest& harvest)
    : sweep_(sweep),
      store_(store),
      form_(form),
      ages_(ages),
      instances_(instances),
      harvest_(harvest),
      kind_(is_open(store) ? Kind::open : Kind::framed),
      choices_(row_side(sweep)) {
  const Box window = window_of(store, box_at(first_point(instances)), store.array->extents);
  for (std::size_t side = 0, kept = 0; side < most_dimensions; ++side) {
    if (form.is_kept[side]) {
      extents_[kept++] = window[side].end == endless ? 0 : length(window[side]);
    }
  }
  if (store.array->is_set) {
    kind_ = Kind::set;
  } else if (kind_ == Kind::framed) {
    frame_ = window_of(store, instances, store.array->extents);
    offsets_ = WindowOffsets(store, frame_);
    // One instance's Array becomes the piece, with no copy.
    is_direct_ = std::ranges::count(form.is_kept, true) == 0 ||
                 (volume(instances) > 1 &&
                  is_compact({.extents = lengths(window), .strides = strides_of(frame_)}));
  }
}

bool Harvester::is_wasteful(const Access& store, const Box& instances) {
  if (is_open(store) || volume(instances) == 1) {
    return false;
  }
  constexpr Coordinate most_gaps_a_window = 15;
  const Point& extents = store.array->extents;
  const Coordinate windows = volume(window_of(store, instances, extents)) /
                             volume(window_of(store, box_at(first_point(instances)), extents));
  return windows / (most_gaps_a_window + 1) > volume(instances);
}

StoreLane Harvester::lane(const Point& first_instance, Coordinate instances) {
  row_ = first_instance;
  StoreLane lane{.extents = extents_, .harvester = this};
  if (form_.has_choice) {
    lane.choices = choices_.begin_row(instances);
  }
  if (is_direct_) {
    const auto element_bytes = static_cast<Coordinate>(store_.array->element_bytes);
    lane.first = frame_elements() + (offsets_.of(first_instance) * element_bytes);
    lane.step = offsets_.step(row_side(sweep_));
  }
  return lane;
}

void Harvester::take(Coordinate number, RawArray& stored) {
  const std::size_t element_bytes = store_.array->element_bytes;
  if (kind_ == Kind::set) {
    const std::size_t earlier = added_.size();
    added_.resize(earlier + (static_cast<std::size_t>(stored.extents[0]) * element_bytes));
    copy_elements({stored.first, stored.strides}, {added_.data() + earlier, {1, 1, 1, 1}},
                  stored.extents, element_bytes);
    return;
  }
  Point instance = row_;
  instance[row_side(sweep_)] += number;
  Box window = window_of(store_, box_at(instance), store_.array->extents);
  const Grid<const std::byte> from = grid_of(stored, window);
  if (kind_ == Kind::open) {
    take_open(window, stored, instance);
  } else if (volume(instances_) == 1) {
    elements_ = share_elements(stored, element_bytes);
  } else {
    copy_elements(from, grid_at(frame_elements(), frame_, first_point(window), element_bytes),
                  lengths(window), element_bytes);
  }
}

/// Ends the endless sides of `window` where `stored` does.
Grid<const std::byte> Harvester::grid_of(const RawArray& stored, Box& window) const {
  Grid<const std::byte> grid{stored.first};
  Box given = window;
  bool fits = true;
  for (std::size_t side = 0, kept = 0; side < most_dimensions; ++side) {
    if (form_.is_kept[side]) {
      given[side].end = given[side].begin + stored.extents[kept];
      grid.strides[side] = stored.strides[kept++];
      fits = fits && (window[side].end == endless || given[side] == window[side]);
    }
  }
  if (!fits) [[unlikely]] {
    throw Error(fmt::format("it stores an array of extents {} to {}, which takes {} ({})",
                            spell_extents(given, form_),
                            spell(*store_.array, generation_of(store_, ages_)),
                            spell_extents(window, form_), store_.origin));
  }
  window = given;
  return grid;
}

void Harvester::take_open(const Box& window, RawArray& stored, const Point& instance) {
  harvest_.pieces.push_back(
      {.patch = {reach_of(store_, box_at(instance), store_.array->extents), window},
       .frame = window,
       .elements = share_elements(stored, store_.array->element_bytes)});
}

void Harvester::end_row(Coordinate returned) {
  if (form_.has_choice) {
    choices_.end_row(row_, returned);
  }
  if (!added_.empty()) {
    harvest_.chunks.push_back({row_, Buffer::copy_of(added_)});
    added_.clear();
  }
}

std::byte* Harvester::frame_elements() {
  if (first_element_ == nullptr) {
    elements_ = room_for(frame_, store_.array->element_bytes);
    first_element_ = elements_.edit().data();
  }
  return first_element_;
}

std::optional<Harvester::Fault> Harvester::finish() {
  const std::optional<Point>& first_final = choices_.first_final();
  if (first_final && store_.array->ending == Ending::none && !counted_level(sweep_)) {
    return Fault{*first_final,
                 fmt::format("its store to \"{}\" is final, but that field has no Ending ({})",
                             store_.array->name, store_.origin)};
  }
  harvest_.marks |= form_.has_choice ? choices_.marks() : Marks{.ordinary = true};
  if (kind_ == Kind::set) {
    return std::nullopt;
  }
  const Boxes storers = form_.has_choice ? choices_.storers() : Boxes{instances_};
  std::optional<Fault> fault = find_fault(storers);
  if (!fault && kind_ == Kind::framed && !storers.empty()) {
    add_framed_piece(storers);
  }
  return fault;
}

/// A range may hang over the edge, and is cut there.
std::optional<Harvester::Fault> Harvester::find_fault(const Boxes& storers) const {
  const ArrayShape& array = *store_.array;
  const Box inside = overlapping(store_, box_of_extents(array.extents), instances_);
  for (const Box& box : storers) {
    if (!contains(inside, box)) {
      const Point instance = first_point((Region(box) - Region(inside)).boxes().front());
      const Point position = first_point(window_of(store_, box_at(instance), array.extents));
      return Fault{instance, fmt::format("it stores to {}, which is outside that field ({})",
                                         spell(array, generation_of(store_, ages_), position),
                                         store_.origin)};
    }
  }
  return std::nullopt;
}

void Harvester::add_framed_piece(const Boxes& storers) {
  Boxes windows;
  for (const Box& box : storers) {
    add_windows(store_, box, windows);
  }
  const Box inside = overlap(frame_, box_of_extents(store_.array->extents));
  for (Box& window : windows) {
    window = overlap(window, inside);
  }
  Cover cover = cover_of(windows);
  harvest_.twice |= cover.twice;
  harvest_.pieces.push_back({.patch = {std::move(cover.once), inside},
                             .frame = frame_,
                             .elements = std::move(elements_)});
}

}  // namespace tagflow::detail

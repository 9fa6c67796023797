// Random nestings of every skeleton, on items that can only be moved, against plain loops.

#include "conformance/nesting.hpp"

#include <memory>
#include <utility>

#include "conformance/fixture.hpp"

namespace tagflow::testing {
namespace {

using Kind = Nesting::Kind;

struct Parcelled {
  Datum datum;
  Counted counted{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(datum);
  }
};

using Item = std::unique_ptr<Parcelled>;
using Items = std::vector<Item>;

Item box(const Datum& datum) {
  return std::make_unique<Parcelled>(Parcelled{datum});
}

Items box_all(const std::vector<Datum>& data) {
  Items items;
  std::ranges::transform(data, std::back_inserter(items), box);
  return items;
}

// One type for each signature, so that the compiler has few kernels to make.
using Change = std::function<Item(Item)>;
using Test = std::function<bool(const Item&)>;
using Multiply = std::function<Items(const Item&)>;

Change changing(std::function<Datum(Datum)> change) {
  return [change = std::move(change)](Item item) mutable {
    item->datum = change(item->datum);
    return item;
  };
}

Item copy_item(const Item& item) {
  return box(item->datum);
}

Item mix_items(const Item& first, const Item& second) {
  return box(mix(first->datum, second->datum));
}

Item mix_all_items(const Items& items) {
  return std::accumulate(items.begin(), items.end(), box({}), mix_items);
}

Items split_item(const Item& item, int parts) {
  return box_all(offspring(item->datum, 1 + (item->datum.key % static_cast<unsigned>(parts))));
}

Item empty_item() {
  return box({});
}

Item mix_pair(const std::pair<Item, Item>& pair) {
  return mix_items(pair.first, pair.second);
}

std::pair<Item, Item> duplicate(const Item& item) {
  return {copy_item(item), copy_item(item)};
}

Item mix_recent(const Recent<Item>& last) {
  return mix_items(last.front(), last.back());
}

std::function<Item(std::optional<Item>)> filling_in(std::uint32_t key) {
  return [key](std::optional<Item> item) { return item ? std::move(*item) : box({.key = key}); };
}

Test has_fuel(std::size_t depth, bool expected) {
  return [=](const Item& item) { return (item->datum.fuel[depth] > 0) == expected; };
}

Multiply dividing(std::size_t depth) {
  return [depth](const Item& item) {
    return box_all(offspring(burn(item->datum, depth), 1 + (item->datum.key % 2)));
  };
}

const Test lucky = [](const Item& item) { return is_lucky(item->datum); };
const Multiply split_in_three = [](const Item& item) { return split_item(item, 3); };
const Multiply multiply = [](const Item& item) {
  return box_all(offspring(item->datum, item->datum.key % 3));
};

template <detail::Mode mode>
Stream<Item, mode> attach(const Nesting& nesting, Stream<Item, mode> input);

struct Attach {
  template <detail::Mode mode>
  Stream<Item, mode> operator()(const Stream<Item, mode>& input) const {
    return attach(*nesting, input);
  }

  const Nesting* nesting = nullptr;
};

auto part_of(const Nesting& nesting, std::size_t number) {
  return make_skeleton(Attach{&nesting.parts.at(number)});
}

/// The kinds that not every place allows.
template <detail::Mode mode>
Stream<Item, mode> attach_restricted(const Nesting& nesting, Stream<Item, mode> input) {
  if constexpr (mode.may_renumber) {
    if (nesting.kind == Kind::flat_map) {
      return std::move(input) | flat_map(multiply);
    }
  }
  if constexpr (mode.may_drop) {
    if (nesting.kind == Kind::filter) {
      return std::move(input) | filter(lucky);
    }
  }
  if constexpr (!mode.concurrent && mode.may_drop) {
    if (nesting.kind == Kind::sliding) {
      return std::move(input) | sliding(2) | mix_recent;
    }
  }
  if constexpr (!mode.concurrent) {
    if (nesting.kind == Kind::itermem) {
      return std::move(input) |
             itermem(box({}), pipeline(mix_pair, part_of(nesting, 0), duplicate));
    }
  }
  throw std::logic_error("this kind was drawn for a place that does not allow it");
}

template <detail::Mode mode>
Stream<Item, mode> attach(const Nesting& nesting, Stream<Item, mode> input) {
  const std::size_t depth = nesting.depth;
  const Change fill_up = changing([depth](Datum datum) { return refuel(datum, depth); });
  switch (nesting.kind) {
    case Kind::stage:
      return std::move(input) |
             changing([salt = nesting.salt](Datum datum) { return scramble(datum, salt); });
    case Kind::running_mix:
      return std::move(input) |
             changing([state = Datum()](Datum datum) mutable { return state = mix(state, datum); });
    case Kind::fill_absent:
      return std::move(input) | filling_in(nesting.salt);
    case Kind::farm:
      return std::move(input) | farm(part_of(nesting, 0));
    case Kind::scm:
      return std::move(input) | scm(3, split_item, part_of(nesting, 0), mix_all_items);
    case Kind::data_farm:
      return std::move(input) | split_in_three |
             data_farm(part_of(nesting, 0), deferred(empty_item), mix_items);
    case Kind::task_farm:
      return std::move(input) | fill_up |
             task_farm(has_fuel(depth, false), part_of(nesting, 0), dividing(depth), mix_all_items);
    case Kind::loop_while: {
      const Change use_up = changing([depth](Datum datum) { return burn(datum, depth); });
      return std::move(input) | fill_up |
             loop_while(has_fuel(depth, true), pipeline(part_of(nesting, 0), use_up));
    }
    case Kind::pipeline:
      return std::move(input) | pipeline(part_of(nesting, 0), part_of(nesting, 1));
    case Kind::branch:
      return std::move(input) | branch(lucky, part_of(nesting, 0), part_of(nesting, 1));
    case Kind::zip: {
      auto left = input | copy_item | part_of(nesting, 0);
      return zip_with(mix_items, std::move(left), input | copy_item | part_of(nesting, 1));
    }
    default:
      return attach_restricted(nesting, input);
  }
}

void check_nesting(unsigned seed, const std::vector<Datum>& data) {
  CAPTURE(seed);
  std::mt19937 random(seed);
  const Nesting nesting = random_nesting(random);
  const Ages expected = by_plain_loops(nesting, Ages(data.begin(), data.end()));
  Ages results;
  const auto record = [&results](const std::optional<Item>& item) {
    results.push_back(item ? std::optional((*item)->datum) : std::nullopt);
  };
  runtime().run(pipeline(from(box_all(data)), make_skeleton(Attach{&nesting}), record));
  CHECK((results == on_rank_0(expected)));
  CHECK(Counted::alive == 0);
}

}  // namespace

TEST_CASE("any nesting of skeletons gives what plain loops do, bit for bit, and keeps no value") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    check_nesting(seed, offspring({}, 12));
  }
}

TEST_CASE("so it does on a stream that is long enough for batches") {
  for (unsigned seed = 150; seed < 180; ++seed) {
    check_nesting(seed, offspring({}, overlaps_ages() ? 250 : 20));
  }
}

}  // namespace tagflow::testing

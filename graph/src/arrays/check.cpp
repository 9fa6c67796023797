#include <tagflow/graph/error.hpp>
#include <tagflow/graph/shapes.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace tagflow::detail {
namespace {

class SweepChecker {
 public:
  explicit SweepChecker(const SweepShape& sweep) : sweep_(sweep) {}

  void run() const {
    for (const Access& fetch : sweep_.fetches) {
      check_numbers(fetch);
    }
    for (const Access& store : sweep_.stores) {
      check_numbers(store);
      check_store(store);
    }
    check_ages();
    check_items();
    for (std::size_t variable = 0; variable < sweep_.indices; ++variable) {
      check_bounded(variable);
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& problem, const std::string& origin = "") const {
    const std::string reason = origin.empty() ? problem : fmt::format("{} ({})", problem, origin);
    throw Error(fmt::format("node \"{}\" {}", sweep_.name, reason),
                {.node = sweep_.name, .reason = reason});
  }

  [[noreturn]] void refuse(const Access& access, std::string_view problem) const {
    refuse(fmt::format("uses \"{}\" {}", access.array->name, problem), access.origin);
  }

  void check_numbers(const Access& access) const {
    for (const AgeTerm& term : access.ages) {
      if (!term.follows && term.offset < 0) {
        refuse(access, fmt::format("at age {}, but ages start at 0", term.offset));
      }
      if (term.offset <= -endless || term.offset >= endless) {
        refuse(access, fmt::format("at an age offset beyond the limit of {}", endless - 1));
      }
    }
    for (std::size_t side = 0; side < access.subscripts.size(); ++side) {
      check_subscript(access, access.subscripts[side], access.array->extents[side]);
    }
  }

  void check_subscript(const Access& access, const Subscript& subscript, Coordinate extent) const {
    if (subscript.width < 1) {
      refuse(access, "with a range that ends before it begins");
    }
    for (const Coordinate number : {subscript.pitch, subscript.offset, subscript.width}) {
      if (number <= -endless || number >= endless) {
        refuse(access, fmt::format("with an index beyond the limit of {}", endless - 1));
      }
    }
    const bool is_inside = subscript.offset >= 0 && subscript.offset + subscript.width <= extent;
    if (!subscript.variable && access.edge == Edge::none && !is_inside) {
      const Coordinate outside =
          subscript.offset < 0 ? subscript.offset : subscript.offset + subscript.width - 1;
      refuse(access, fmt::format("at index {}, which is outside it", outside));
    }
  }

  /// The elements of two such stores would be ordered by how their instances were batched.
  void check_store(const Access& store) const {
    const auto may_meet = [&store](const Access& other) {
      const auto is_apart = [&](std::size_t level) {
        return store.ages[level].follows == other.ages[level].follows &&
               store.ages[level].offset != other.ages[level].offset;
      };
      return &other != &store && other.array == store.array && !is_apart(0) && !is_apart(1);
    };
    if (store.array->is_set && std::ranges::any_of(sweep_.stores, may_meet)) {
      refuse(store, "in two stores that may meet at one age; add all the elements through one");
    }
  }

  void check_ages() const {
    const std::optional<std::size_t> counted = counted_level(sweep_);
    if (sweep_.is_aged[1] && !sweep_.is_aged[0]) {
      refuse("has an inner age, and so needs an outer one");
    }
    const auto leads = [this](const Access& fetch) { return is_lead(sweep_, fetch); };
    const bool needs_lead = counted ? counted == 1 : !sweep_.fetches.empty();
    if (needs_lead && std::ranges::none_of(sweep_.fetches, leads)) {
      refuse(counted ? "has two ages, and needs a fetch that gives the outer one"
                     : "has two ages, and needs a fetch that uses both");
    }
  }

  void check_items() const {
    if ((sweep_.takes_items || sweep_.gives_items) && (sweep_.indices > 0 || sweep_.is_aged[1])) {
      refuse("takes or gives a stream's items, and so can have no index and no inner age");
    }
    if (sweep_.takes_items && counted_level(sweep_) != 0) {
      refuse("has its ages from a stream, and so can only fetch at fixed ages");
    }
  }

  void check_bounded(std::size_t variable) const {
    const auto bounds = [variable](const Access& access, bool may_grow) {
      for (std::size_t side = 0; side < access.subscripts.size(); ++side) {
        if (access.subscripts[side].variable == variable &&
            (may_grow || access.array->extents[side] != endless)) {
          return true;
        }
      }
      return false;
    };
    if (sweep_.steps[variable] < 1) {
      refuse(fmt::format("has a step of {}, which must be at least 1", sweep_.steps[variable]));
    }
    if (std::ranges::none_of(sweep_.fetches, [&](auto& fetch) { return bounds(fetch, true); }) &&
        std::ranges::none_of(sweep_.stores, [&](auto& store) { return bounds(store, false); })) {
      refuse("has an index with no end; use it in a fetch, or in a store whose extent is fixed");
    }
  }

  const SweepShape& sweep_;
};

}  // namespace

void check(const SweepShape& sweep) {
  SweepChecker(sweep).run();
}

}  // namespace tagflow::detail

#include <tagflow/skeletons/fields/detail/declaration.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <filesystem>
#include <span>

namespace tagflow::detail {
namespace {

/// IndexVariables by their numbers.
using Variables = std::vector<std::size_t>;

[[noreturn]] void refuse_access(const SweepShape& sweep, const Access& access,
                                std::string_view problem) {
  const std::string reason =
      fmt::format("uses \"{}\" {} ({})", access.array->name, problem, access.origin);
  throw Error(fmt::format("node \"{}\" {}", sweep.name, reason),
              {.node = sweep.name, .reason = reason});
}

Access declared(SweepShape& sweep, const WrittenAccess& written,
                const std::source_location& origin) {
  Access access = written.access;
  access.origin = fmt::format(
      "{}:{}", std::filesystem::path(origin.file_name()).filename().string(), origin.line());
  if (written.ages < access.array->levels) {
    refuse_access(sweep, access, written.ages == 0 ? "with no age" : "with no inner age");
  }
  for (std::size_t level = 0; level < age_levels; ++level) {
    sweep.is_aged[level] = sweep.is_aged[level] || access.ages[level].follows;
  }
  return access;
}

void add_variables(const Access& access, Variables& variables) {
  for (const Subscript& subscript : access.subscripts) {
    if (subscript.variable && std::ranges::count(variables, *subscript.variable) == 0) {
      variables.push_back(*subscript.variable);
    }
  }
}

/// The outermost first. The access with the most variables decides, and of several a store.
Variables nesting_of(const SweepShape& sweep) {
  std::vector<Access> accesses = sweep.stores;
  accesses.insert(accesses.end(), sweep.fetches.begin(), sweep.fetches.end());
  Variables nesting;
  for (const Access& access : accesses) {
    Variables own;
    add_variables(access, own);
    nesting = own.size() > nesting.size() ? own : nesting;
  }
  for (const Access& access : accesses) {
    add_variables(access, nesting);
  }
  const auto adds_to_set = [](const Access& store) { return store.array->is_set; };
  if (sweep.ordering != Ordering::none || std::ranges::any_of(sweep.stores, adds_to_set)) {
    std::ranges::sort(nesting);
  }
  return nesting;
}

void renumber(std::vector<Access>& accesses, const Variables& nesting, const Point& steps) {
  for (Access& access : accesses) {
    for (Subscript& subscript : access.subscripts) {
      if (const std::optional<std::size_t> variable = subscript.variable) {
        subscript.pitch = std::clamp(subscript.pitch, -endless, endless) *
                          std::clamp<Coordinate>(steps[*variable], 1, endless);
        subscript.variable = std::ranges::find(nesting, *variable) - nesting.begin();
      }
    }
  }
}

}  // namespace

void declare_fetch(KernelDeclaration& kernel, const WrittenAccess& written, Edge edge,
                   const std::source_location& origin) {
  Access fetch = declared(kernel.shape, written, origin);
  fetch.edge = fetch.subscripts.empty() ? Edge::none : edge;
  kernel.shape.fetches.push_back(std::move(fetch));
}

void declare_store(KernelDeclaration& kernel, const WrittenAccess& written, const Form& form,
                   Latitude latitude, const std::source_location& origin) {
  Access store = declared(kernel.shape, written, origin);
  if (store.array->is_set && !store.subscripts.empty()) {
    refuse_access(kernel.shape, store, "with an index, but a store to a set has none");
  }
  store.is_optional = latitude == Latitude::all;
  kernel.shape.stores.push_back(std::move(store));
  StoreForm& stored = kernel.stores.emplace_back();
  stored.has_choice = latitude != Latitude::none;
  for (std::size_t side = 0; side < form.dimensions; ++side) {
    stored.is_kept[side] = form.widths[side] != Form::point;
  }
}

SweepProgram settle(KernelDeclaration& kernel) {
  SweepShape sweep = std::move(kernel.shape);
  const Variables nesting = nesting_of(sweep);
  renumber(sweep.fetches, nesting, sweep.steps);
  renumber(sweep.stores, nesting, sweep.steps);
  SweepProgram program{.stores = std::move(kernel.stores)};
  const Point steps = std::exchange(sweep.steps, {1, 1, 1, 1});
  sweep.indices = nesting.size();
  for (std::size_t side = 0; side < nesting.size(); ++side) {
    sweep.steps[side] = steps[nesting[side]];
    program.variables[side] = nesting[side];
  }
  std::ranges::sort(std::span(sweep.tag_order).first(nesting.size()), {},
                    [&nesting](std::size_t side) { return nesting[side]; });
  program.shape = std::make_shared<const SweepShape>(std::move(sweep));
  return program;
}

}  // namespace tagflow::detail

#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/fields/detail/row.hpp>

#include <algorithm>
#include <exception>
#include <utility>

#include "fields/harvester.hpp"
#include "fields/reader.hpp"

namespace tagflow::detail {
namespace {

/// Along the outermost side that can be cut, so that the instances keep their order.
std::array<Box, 2> halves_of(const Box& instances) {
  std::array halves{instances, instances};
  const auto side = static_cast<std::size_t>(
      std::ranges::find_if(instances, [](Interval numbers) { return length(numbers) > 1; }) -
      instances.begin());
  const Coordinate middle = instances[side].begin + (length(instances[side]) / 2);
  halves[0][side].end = middle;
  halves[1][side].begin = middle;
  return halves;
}

/// Cuts a task into blocks, each with one piece for each store; those into strips, whose fetches
/// are at hand together; and those into rows.
class SweepDriver {
 public:
  SweepDriver(const SweepProgram& program, SweepTask& task, Firing& firing,
              const std::function<void(Row&)>& run_row)
      : program_(program),
        sweep_(*program.shape),
        task_(task),
        run_row_(run_row),
        side_(row_side(sweep_)),
        fetch_lanes_(sweep_.fetches.size()),
        store_lanes_(sweep_.stores.size()),
        row_{.task = task,
             .firing = firing,
             .fetches = fetch_lanes_,
             .stores = store_lanes_,
             .ages = task.ages} {
    readers_.reserve(sweep_.fetches.size());
    for (std::size_t fetch = 0; fetch < sweep_.fetches.size(); ++fetch) {
      readers_.emplace_back(sweep_.fetches[fetch], task.supplies[fetch]);
    }
    harvesters_.reserve(sweep_.stores.size());
    task.harvests.resize(sweep_.stores.size());
    row_.index_steps[program.variables[side_]] = sweep_.indices > 0 ? sweep_.steps[side_] : 0;
  }

  void run() {
    task_.failed_instance = first_point(task_.instances);
    run_block(task_.instances);
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  void run_block(const Box& instances) {
    const auto is_wasteful = [&](const Access& store) {
      return Harvester::is_wasteful(store, instances);
    };
    if (std::ranges::any_of(sweep_.stores, is_wasteful)) {
      for (const Box& half : halves_of(instances)) {
        run_block(half);
      }
      return;
    }
    harvesters_.clear();
    for (std::size_t store = 0; store < sweep_.stores.size(); ++store) {
      harvesters_.emplace_back(sweep_, sweep_.stores[store], program_.stores[store], task_.ages,
                               instances, task_.harvests[store]);
    }
    run_strip(instances);
    for (Harvester& harvester : harvesters_) {
      if (const std::optional<Harvester::Fault> fault = harvester.finish()) {
        note_failure(fault->instance, std::make_exception_ptr(Error(fault->reason)));
      }
    }
  }

  void run_strip(const Box& instances) {
    if (!std::ranges::all_of(readers_, [&](Reader& reader) { return reader.prepare(instances); })) {
      for (const Box& half : halves_of(instances)) {
        run_strip(half);
      }
      return;
    }
    row_.instances = length(instances[side_]);
    Box rows = instances;
    rows[side_].end = rows[side_].begin + 1;
    Point first = first_point(rows);
    do {
      if (!failure_ || comes_before_failure(first)) {
        run_row(first);
      }
    } while (advance_in(rows, first));
  }

  void run_row(Point first) {
    lay_lanes(first);
    Coordinate returned = row_.instances;
    try {
      run_row_(row_);
    } catch (...) {
      returned = row_.failed;
      first[side_] += returned;
      note_failure(first, std::current_exception());
    }
    for (Harvester& harvester : harvesters_) {
      harvester.end_row(returned);
    }
  }

  void lay_lanes(const Point& first) {
    row_.is_dense = row_.instances > 1;
    for (std::size_t fetch = 0; fetch < readers_.size(); ++fetch) {
      fetch_lanes_[fetch] = readers_[fetch].lane(first, side_);
      const Coordinate dense_step = sweep_.fetches[fetch].subscripts.empty() ? 0 : 1;
      row_.is_dense = row_.is_dense && fetch_lanes_[fetch].step == dense_step;
    }
    for (std::size_t store = 0; store < harvesters_.size(); ++store) {
      store_lanes_[store] = harvesters_[store].lane(first, row_.instances);
      row_.is_dense = row_.is_dense && store_lanes_[store].step == 1;
    }
    for (std::size_t side = 0; side < sweep_.indices; ++side) {
      row_.first_index[program_.variables[side]] = first[side] * sweep_.steps[side];
    }
  }

  /// The indices may nest in another order than a tag's, so a later row may hold an earlier tag.
  bool comes_before_failure(const Point& instance) const {
    return tag_of(sweep_, task_.ages, instance) < tag_of(sweep_, task_.ages, task_.failed_instance);
  }

  void note_failure(const Point& instance, std::exception_ptr failure) {
    if (!failure_ || comes_before_failure(instance)) {
      failure_ = std::move(failure);
      task_.failed_instance = instance;
    }
  }

  const SweepProgram& program_;
  const SweepShape& sweep_;
  SweepTask& task_;
  const std::function<void(Row&)>& run_row_;
  std::size_t side_;
  PooledVector<Reader> readers_;
  PooledVector<Harvester> harvesters_;
  PooledVector<FetchLane> fetch_lanes_;
  PooledVector<StoreLane> store_lanes_;
  Row row_;
  std::exception_ptr failure_;
};

}  // namespace

void run_sweep(const SweepProgram& program, SweepTask& task, Firing& firing,
               const std::function<void(Row&)>& run_row) {
  SweepDriver(program, task, firing, run_row).run();
}

}  // namespace tagflow::detail

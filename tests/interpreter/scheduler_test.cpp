#include "workers/scheduler.hpp"

#include <doctest/doctest.h>

#include <vector>

using namespace tagflow;
using namespace tagflow::detail;

namespace {

/// The node's number serves as the job's label.
Job job(NodeId label, Position position, Urgency urgency = Urgency::by_age) {
  return {.run = nullptr, .instruction = {.node = label, .urgency = urgency, .position = position}};
}

std::vector<NodeId> take_all(Scheduler& scheduler, int thread) {
  std::vector<NodeId> labels;
  while (const std::optional<Job> taken = scheduler.take(thread)) {
    labels.push_back(taken->instruction.node);
  }
  return labels;
}

}  // namespace

TEST_CASE("a pool gives the oldest age first, then the deepest context, then the lowest index") {
  Scheduler scheduler(1);
  scheduler.push(0, job(4, {.age = 8}));
  scheduler.push(0, job(2, {.age = 7, .index = 5, .depth = 1}));
  scheduler.push(0, job(3, {.age = 7}));
  scheduler.post(job(0, {.age = 6}));
  scheduler.push(0, job(1, {.age = 7, .index = 2, .depth = 1}));
  CHECK(take_all(scheduler, 0) == std::vector<NodeId>{0, 1, 2, 3, 4});
  CHECK_FALSE(scheduler.has_work());
}

TEST_CASE("a worker steals before it calls a source, unless another rank is short of work") {
  Scheduler scheduler(3);
  scheduler.push(0, job(3, {.age = 9}, Urgency::last));
  scheduler.push(2, job(2, {.age = 1}));
  scheduler.push(0, job(1, {.age = 5}));
  scheduler.push(0, job(0, {.age = 9}, Urgency::first));
  CHECK(take_all(scheduler, 0) == std::vector<NodeId>{0, 1, 2, 3});
}

TEST_CASE("another rank gets the later half of the shallowest jobs that may go") {
  Scheduler scheduler(1);
  scheduler.push(0, job(0, {.index = 9, .depth = 2}));
  for (NodeId label = 1; label <= 5; ++label) {
    scheduler.push(0, job(label, {.index = label, .depth = 1}));
  }
  const auto surplus =
      scheduler.take_surplus([](const Job& one) { return one.instruction.node != 5; });
  CHECK(surplus.size() == 2);
  CHECK(take_all(scheduler, 0) == std::vector<NodeId>{0, 1, 2, 5});
}

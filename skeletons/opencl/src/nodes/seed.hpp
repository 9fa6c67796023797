#pragma once

#include <tagflow/skeletons/opencl/meta_pipeline.hpp>

#include <cstddef>
#include <mutex>
#include <optional>
#include <vector>

#include "bodies/task.hpp"
#include "model/wiring.hpp"

namespace tagflow::opencl::detail {

/// The initial array of an init-once port. It is made once for each shape, and so is uploaded
/// once. Thread-safe.
class Seed {
 public:
  /// For input number `input`. Throws std::runtime_error.
  Seed(const Blueprint& blueprint, const std::vector<Feed>& feeds, std::size_t input);

  /// `inputs` need hold only those that are not init-once.
  AnyArray array(const Arrays& inputs, Age age);

  /// If the port's size follows the `inputs`, throws std::runtime_error unless the last item's
  /// array will do for them. A kernel would otherwise read past its end.
  void check_remembered(const AnyArray& remembered, const Arrays& inputs, Age age) const;

 private:
  Shape shape_for(const Arrays& inputs, Age age) const;
  Buffer make_elements(const Shape& shape) const;

  const Blueprint& blueprint_;
  const InputPort& port_;
  std::vector<double> values_;
  std::vector<std::size_t> plain_inputs_;
  bool follows_inputs_ = false;
  Extents size_;

  std::mutex mutex_;
  std::optional<AnyArray> last_;
};

}  // namespace tagflow::opencl::detail

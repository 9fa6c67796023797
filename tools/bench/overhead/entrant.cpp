#include "bench/overhead/entrant.hpp"

namespace tagflow::bench {

std::vector<Entrant> all_entrants(int threads) {
  return {
      enter_tagflow(threads, Means::all),
      enter_tagflow(threads, Means::no_fusion_or_batches),
#ifdef TAGFLOW_BENCH_TBB
      enter_tbb(threads),
      enter_plainer_tbb(threads),
#endif
#ifdef TAGFLOW_BENCH_TASKFLOW
      enter_taskflow(threads),
#endif
#ifdef TAGFLOW_BENCH_OPENMP
      enter_openmp(threads),
#endif
  };
}

}  // namespace tagflow::bench

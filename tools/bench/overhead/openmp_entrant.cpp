#include <vector>

#include "bench/overhead/entrant.hpp"

namespace tagflow::bench {
namespace {

void add_cell_task(const Row& before, Row& after, std::size_t cell, Number rounds) {
  [[maybe_unused]] const Number* left = &before[neighbours_of(cell).front()];
  [[maybe_unused]] const Number* own = &before[cell];
  [[maybe_unused]] const Number* right = &before[neighbours_of(cell).back()];
  Number* result = &after[cell];
#pragma omp task default(firstprivate) depend(in : *left, *own, *right) depend(out : *result)
  *result = next_cell({*left, *own, *right}, rounds);
}

Row openmp_stencil(const StencilJob& job, int threads) {
  std::vector<Row> rows(job.steps + 1, first_row);
#pragma omp parallel default(none) shared(job, rows) num_threads(threads)
#pragma omp single
  for (Number step = 0; step < job.steps; ++step) {
    for (std::size_t cell = 0; cell < stencil_width; ++cell) {
      add_cell_task(rows[step], rows[step + 1], cell, job.rounds);
    }
  }
  return rows.back();
}

// NOLINTNEXTLINE(misc-no-recursion)
Number fibonacci_by_tasks(int number) {
  if (number < 2) {
    return static_cast<Number>(number);
  }
  Number first = 0;
#pragma omp task default(none) shared(first) firstprivate(number)
  first = fibonacci_by_tasks(number - 1);
  const Number second = fibonacci_by_tasks(number - 2);
#pragma omp taskwait
  return first + second;
}

Number openmp_fibonacci(int number, int threads) {
  Number result = 0;
#pragma omp parallel default(none) shared(result, number) num_threads(threads)
#pragma omp single
  result = fibonacci_by_tasks(number);
  return result;
}

}  // namespace

Entrant enter_openmp(int threads) {
  return {.name = "OpenMP",
          .stencil = [threads](const StencilJob& job) { return openmp_stencil(job, threads); },
          .fibonacci = [threads](int number) { return openmp_fibonacci(number, threads); }};
}

}  // namespace tagflow::bench

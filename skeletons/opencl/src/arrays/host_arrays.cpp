#include "arrays/host_arrays.hpp"

#include <unistd.h>

#include "arrays/storage.hpp"
#include "model/numbers.hpp"
#include "model/refusal.hpp"

namespace tagflow::opencl::detail {

void download_all(std::span<const AnyArray> arrays, Firing& firing) {
  calling_opencl([&] {
    Commands commands(&firing, tagflow::detail::OffloadingFiring::of(firing).device_trail());
    for (const AnyArray& array : arrays) {
      ArrayAccess::storage(array)->begin_download(commands);
    }
    commands.finish();
  });
}

Buffer filled_on_host(double number, const Shape& shape, ElementType type,
                      std::string_view subject) {
  static const auto memory =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::size_t count = element_count(shape);
  if (const std::size_t bytes = count * element_bytes(type); bytes > memory) {
    refuse("\"{}\" needs {} bytes, but the host has {}; use smaller items", subject, bytes, memory);
  }
  return repeated(number, count, type, subject);
}

}  // namespace tagflow::opencl::detail

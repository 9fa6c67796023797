#pragma once

// Raw files: items as they lie in memory, with no header. `-` stands for standard input or output.
// A file is opened only on the rank that owns its node, and a failure names it. A checkpoint
// can resume only regular files.

#include <tagflow/graph/buffer.hpp>
#include <tagflow/skeletons/filters/detail/raw_files.hpp>
#include <tagflow/skeletons/filters/items.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <filesystem>
#include <optional>
#include <span>
#include <utility>

namespace tagflow {

namespace detail::filters {

template <class T>
class FileReader : public RawFileReader {
 public:
  explicit FileReader(const std::filesystem::path& path) : RawFileReader(path, sizeof(T)) {}

  std::optional<Items<T>> operator()(Firing& firing) {
    std::optional<Buffer> bytes = read(firing.stop_token());
    return bytes ? std::optional(Items<T>(std::move(*bytes))) : std::nullopt;
  }
};

template <class T>
class FileWriter : public RawFileWriter {
 public:
  using RawFileWriter::RawFileWriter;

  void operator()(std::span<const T> items) { write(std::as_bytes(items)); }
  void operator()(const T& item) { write_later(std::as_bytes(std::span(&item, 1))); }
};

}  // namespace detail::filters

namespace filters {

/// A source of the items of a raw file, as `Items<T>`. If the file ends within an item, the run
/// fails, after all the whole ones have been dealt with.
template <BufferElement T>
Skeleton auto file_reader(std::filesystem::path path) {
  return source("file_reader", deferred([path = std::move(path)] {
                  return detail::filters::FileReader<T>(path);
                }));
}

/// A sink that writes a raw file. It takes items, or contiguous ranges of them. It refuses a file
/// that this process is reading. The old contents stay until the first write.
template <BufferElement T>
Skeleton auto file_writer(std::filesystem::path path) {
  return sink("file_writer",
              deferred([path = std::move(path)] { return detail::filters::FileWriter<T>(path); }));
}

}  // namespace filters
}  // namespace tagflow

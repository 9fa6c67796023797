#include "trace/reading/trace_blocks.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "trace/block.hpp"

namespace tagflow::trace {

using detail::block_header_size;
using detail::BlockKind;
using detail::file_header_size;

TraceBlocks::TraceBlocks(const std::filesystem::path& path) : path_(path) {
  read_file();
  cut_blocks();
  if (runs_.empty()) {
    throw Error(fmt::format("the trace \"{}\" ends before its first run", path.string()));
  }
}

const RunBlocks& TraceBlocks::run(std::size_t number) const {
  if (number >= runs()) {
    throw UsageError(fmt::format("\"{}\" has no run {}; its last is run {}", path_.string(), number,
                                 runs() - 1));
  }
  return runs_[number];
}

void TraceBlocks::refuse_as_damaged(std::string_view problem) const {
  throw Error(fmt::format("the trace \"{}\" is damaged: {}", path_.string(), problem));
}

void TraceBlocks::read_file() {
  std::ifstream file(path_, std::ios::binary);
  const auto read_up_to = [&](std::size_t size) {
    const std::size_t before = bytes_.size();
    bytes_.resize(before + size);
    file.read(&bytes_[before], static_cast<std::streamsize>(size));
    if (!file && !file.eof()) {
      throw Error(fmt::format("cannot read \"{}\": {}", path_.string(),
                              std::generic_category().message(errno)));
    }
    bytes_.resize(before + static_cast<std::size_t>(file.gcount()));
  };
  read_up_to(file_header_size);
  check_header();
  while (file) {
    read_up_to(std::size_t{1} << 16);
  }
}

void TraceBlocks::check_header() const {
  if (bytes_.size() < file_header_size || !bytes_.starts_with(detail::trace_magic)) {
    throw Error(fmt::format("\"{}\" is {}; a program writes one if TAGFLOW_TRACE names a file",
                            path_.string(),
                            bytes_.empty() ? "empty, and no trace" : "not a Tagflow trace"));
  }
  const std::uint32_t version =
      detail::version_in(std::as_bytes(std::span(bytes_)).first<file_header_size>());
  if (version != detail::trace_version) {
    throw Error(fmt::format("the trace \"{}\" has version {}, and this Tagflow reads up to {}",
                            path_.string(), version, detail::trace_version));
  }
}

void TraceBlocks::cut_blocks() {
  for (std::size_t offset = file_header_size; bytes_.size() - offset >= block_header_size;) {
    const std::span<const std::byte> rest = std::as_bytes(std::span(bytes_)).subspan(offset);
    const std::optional<detail::BlockHeader> header =
        detail::decode(rest.first<block_header_size>());
    if (header && header->size > rest.size() - block_header_size) {
      return;
    }
    if (!header ||
        detail::block_checksum(rest.subspan(block_header_size, header->size)) !=
            header->content_checksum ||
        !add_block(header->kind, header->run, header->lane,
                   std::string_view(bytes_).substr(offset + block_header_size, header->size))) {
      refuse_as_damaged(fmt::format(
          "the block at byte {0} is not as it was written; `head -c {0}` keeps what comes before",
          offset));
    }
    offset += block_header_size + header->size;
  }
}

bool TraceBlocks::add_block(std::uint32_t kind, std::uint32_t run, detail::LaneNumber lane,
                            std::string_view content) {
  const auto is = [kind](BlockKind known) { return kind == static_cast<std::uint32_t>(known); };
  if (is(BlockKind::exit)) {
    exit_ = content;
    return true;
  }
  if (is(BlockKind::run)) {
    runs_.push_back({.setup = content});
    return places_.emplace(run, runs_.size() - 1).second;
  }
  const auto found = places_.find(run);
  if (found == places_.end()) {
    return false;
  }
  RunBlocks& blocks = runs_[found->second];
  if (is(BlockKind::events)) {
    blocks.events[lane].push_back(content);
  } else if (is(BlockKind::status)) {
    blocks.statuses.push_back(content);
  } else if (is(BlockKind::end)) {
    blocks.ending = content;
  }
  return true;
}

}  // namespace tagflow::trace

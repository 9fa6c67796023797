#include "storage/stored_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <tagflow/graph/open_file.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "storage/flat_parcel.hpp"
#include "trace/block.hpp"

namespace tagflow::detail {
namespace {

namespace fs = std::filesystem;

struct StoredHeader {
  std::array<char, 12> magic{};
  std::uint32_t version = 0;
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
};

static_assert(sizeof(StoredHeader) == 32);

fs::path draft_of(fs::path path) {
  return path += ".partial";
}

/// Leaves `file` just after the header.
std::optional<StoredHeader> open_stored(std::ifstream& file, const fs::path& path,
                                        const StoredFormat& format) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (!exists(status) || (is_regular_file(status) && fs::is_empty(path))) {
    return std::nullopt;
  }
  if (!is_regular_file(status)) {
    throw std::runtime_error("it is not a regular file");
  }
  if (file.open(path, std::ios::binary); !file) {
    throw_errno();
  }
  StoredHeader header;
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  if (!std::ranges::equal(header.magic, format.magic)) {
    throw std::runtime_error(
        fmt::format("it is not a {}, or its beginning is damaged", format.noun));
  }
  return header;
}

void write_and_sync(const fs::path& path, const StoredHeader& header, const Buffer& flat) {
  FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  file.write(std::as_bytes(std::span(&header, 1)));
  file.write(flat.view());
  or_errno(::fsync(file.number()));
  file.close();
}

/// Some file systems cannot, and the old file is then as good as the new after a power cut.
void sync_folder_of(const fs::path& path) {
  const int folder = ::open(absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder >= 0) {
    ::fsync(FileDescriptor(folder).number());
  }
}

}  // namespace

std::optional<Parcel> read_stored(const fs::path& path, const StoredFormat& format) {
  std::ifstream file;
  const std::optional<StoredHeader> header = open_stored(file, path, format);
  if (!header) {
    return std::nullopt;
  }
  if (!file || header->size != file_size(path) - sizeof *header) {
    throw std::runtime_error("it is damaged: it does not have the size that it was written with");
  }
  if (header->version != format.version) {
    throw std::runtime_error(fmt::format(
        "it has format version {}, and this release of Tagflow knows only {}; it is newer, or "
        "damaged",
        header->version, format.version));
  }
  Buffer flat(header->size);
  if (!file.read(flat.edit<char>().data(), static_cast<std::streamsize>(flat.size()))) {
    throw_errno();
  }
  if (block_checksum(flat.view()) != header->checksum) {
    throw std::runtime_error("it is damaged: its checksum is wrong");
  }
  return unflatten(flat);
}

void write_stored(const fs::path& path, const StoredFormat& format, const Parcel& parcel) {
  std::ifstream old;
  open_stored(old, path, format);
  const Buffer flat = flatten(parcel);
  StoredHeader header{
      .version = format.version, .size = flat.size(), .checksum = block_checksum(flat.view())};
  std::ranges::copy(format.magic, header.magic.begin());
  try {
    write_and_sync(draft_of(path), header, flat);
    or_errno(::rename(draft_of(path).c_str(), path.c_str()));
  } catch (const std::system_error&) {
    ::unlink(draft_of(path).c_str());
    throw;
  }
  sync_folder_of(path);
}

void remove_stored(const fs::path& path) {
  ::unlink(draft_of(path).c_str());
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) {
    throw_errno();
  }
}

}  // namespace tagflow::detail

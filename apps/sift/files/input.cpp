#include "sift/files/input.hpp"

#include <fmt/core.h>
#include <tagflow/graph/byte_size.hpp>

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "flags/remarks.hpp"
#include "sift/files/text.hpp"

namespace tagflow::sift {
namespace {

std::size_t count_visible_entries(const std::filesystem::path& folder) {
  const auto is_visible = [](const std::filesystem::directory_entry& entry) {
    return !entry.path().filename().native().starts_with('.');
  };
  return static_cast<std::size_t>(
      std::ranges::count_if(std::filesystem::directory_iterator(folder), is_visible));
}

std::string name_of_file(const std::filesystem::path& path) {
  return path == "-" ? "stdin" : path.filename().string();
}

decltype(Picture::content) content_of(const std::filesystem::path& file) {
  try {
    return media::PictureFile(file);
  } catch (const std::runtime_error& error) {
    return Unreadable{error.what()};
  }
}

}  // namespace

std::size_t Picture::byte_size() const {
  return tagflow::byte_size(content);
}

media::Frame decode(const Picture& picture) {
  if (const auto* unreadable = std::get_if<Unreadable>(&picture.content)) {
    throw std::runtime_error(unreadable->complaint);
  }
  const auto* file = std::get_if<media::PictureFile>(&picture.content);
  return file != nullptr ? file->decode() : std::get<media::Frame>(picture.content);
}

Input::Input(const std::filesystem::path& path, const media::ReadOptions& options,
             const std::stop_token& stop)
    : path_(path) {
  std::error_code reader_will_tell;
  if (options.raw || path == "-" || !std::filesystem::is_directory(path, reader_will_tell)) {
    remarks_ = flags::remarks_on_input(path, reader_.emplace(path, options, stop));
    return;
  }
  files_ = media::list_pictures(path);
  if (files_.empty()) {
    throw std::runtime_error(fmt::format(
        R"(the folder "{}" holds no pictures; folders inside it are not read)", path.string()));
  }
  if (const std::size_t entries = count_visible_entries(path); entries > files_.size()) {
    remarks_.push_back(fmt::format(R"(skipping what has no picture's name in "{}": {})",
                                   path.string(), counted(entries - files_.size(), "item")));
  }
}

InputKind Input::kind() const noexcept {
  if (!reader_) {
    return InputKind::folder;
  }
  return reader_->is_picture() ? InputKind::picture : InputKind::video;
}

std::optional<std::uint64_t> Input::length() const noexcept {
  return reader_ ? reader_->length() : files_.size();
}

std::optional<Picture> Input::operator()(Firing& firing) {
  const Age number = firing.age();
  if (!reader_) {
    if (number >= files_.size()) {
      return std::nullopt;
    }
    return Picture{{kind(), files_[number].filename()}, content_of(files_[number])};
  }
  std::optional<media::Frame> frame = reader_->read(firing.stop_token());
  if (!frame) {
    return std::nullopt;
  }
  const std::string name =
      kind() == InputKind::video ? fmt::format("{:06}", number) : name_of_file(path_);
  return Picture{{kind(), name}, std::move(*frame)};
}

std::uint64_t Input::identity() const {
  return reader_ ? reader_->identity() : media::digest_of_names(files_);
}

media::VideoReader::Position Input::checkpoint() const {
  return reader_ ? reader_->checkpoint() : media::VideoReader::Position();
}

void Input::resume(media::VideoReader::Position position) {
  if (reader_) {
    reader_->resume(std::move(position));
  }
}

}  // namespace tagflow::sift

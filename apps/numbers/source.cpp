#include "numbers/source.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/file_position.hpp>
#include <tagflow/graph/open_file.hpp>
#include <tagflow/media/raster.hpp>

#include <span>
#include <stdexcept>
#include <utility>

#include "numbers/pictures.hpp"
#include "numbers/sound_reader.hpp"
#include "numbers/text.hpp"

namespace tagflow::numbers {
namespace {

FileKind sniff(ByteInput& input) {
  std::string start(signature_size, '\0');
  start.resize(input.read(0, std::as_writable_bytes(std::span(start))));
  return kind_by_signature(start);
}

}  // namespace

NumberSource::NumberSource(NamedFile file, const Layout& layout, InputFacts& facts,
                           const std::stop_token& stop)
    : file_(std::move(file)), facts_(facts) {
  if (file_.kind == FileKind::picture) {
    open_picture(layout, stop);
  } else {
    detail::while_reading(file_.path, [&] { open_stream(layout, stop); });
  }
}

std::optional<filters::Items<float>> NumberSource::operator()(Firing& firing) {
  if (input_) {
    input_->interrupt_on(firing.stop_token());
  }
  try {
    filters::Items<float> numbers(
        detail::while_reading(file_.path, [this] { return reader_->read(); }));
    facts_.numbers += numbers.size();
    return numbers.empty() ? std::nullopt : std::optional(std::move(numbers));
  } catch (const CancelledError&) {
    return std::nullopt;
  }
}

std::uint64_t NumberSource::identity() const {
  return detail::while_reading(file_.path, [this] {
    if (input_ && input_->is_pipe()) {
      throw std::runtime_error("it is not a whole regular file, so a checkpoint cannot resume it");
    }
    return detail::identify_input(detail::open_input(file_.path));
  });
}

void NumberSource::resume(const ReadPosition& position) {
  facts_.numbers = position.numbers;
  detail::while_reading(file_.path, [&] {
    if (!reader_->jump_to(position)) {
      read_and_drop(position.numbers);
    }
  });
}

void NumberSource::read_and_drop(std::uint64_t numbers) {
  while (numbers > 0) {
    const std::size_t count = reader_->read().size() / sizeof(float);
    if (count == 0 || count > numbers) {
      throw std::runtime_error(
          "it decodes otherwise than before the checkpoint; delete that to start afresh");
    }
    numbers -= count;
  }
}

void NumberSource::open_picture(const Layout& layout, const std::stop_token& stop) {
  media::Raster picture = media::read_raster(file_.path, stop);
  facts_.dimensions.width = picture.format.width;
  facts_.dimensions.height = picture.format.height;
  if (picture.format.has_colour() && layout.channels == 1) {
    facts_.remarks.emplace_back("the picture's colours were turned to grey");
  }
  if (picture.format.has_alpha()) {
    facts_.remarks.emplace_back("the picture's alpha was left out");
  }
  if (picture.format.bits > 8) {
    facts_.remarks.emplace_back("the picture's 16-bit levels were scaled to between 0 and 255");
  }
  reader_ = std::make_unique<PictureReader>(std::move(picture), layout);
}

void NumberSource::open_stream(const Layout& layout, const std::stop_token& stop) {
  ByteInput& input = input_.emplace(file_.path, stop);
  switch (file_.kind ? *file_.kind : sniff(input)) {
    case FileKind::raw:
      reader_ = std::make_unique<SoundReader>(input, open_raw_floats(input), 1);
      break;
    case FileKind::text:
      reader_ = std::make_unique<TextReader>(input);
      break;
    case FileKind::sound:
      open_as_sound(input, layout.channels);
      break;
    case FileKind::picture:
      throw std::runtime_error("it starts like a picture; add --from picture, or --from raw");
  }
}

void NumberSource::open_as_sound(ByteInput& input, int channels) {
  OpenSound sound = open_sound(input);
  const SF_INFO& info = sound.decoder->info();
  facts_.dimensions.rate = info.samplerate;
  facts_.dimensions.channels = info.channels;
  channels = channels == 0 ? info.channels : channels;
  // One signal, real or complex, can be made of any sound. Several cannot.
  if (info.channels != channels && channels > 2) {
    throw std::runtime_error(
        fmt::format("this graph takes {} channels, and it has {}", channels, info.channels));
  }
  if (info.channels != channels && info.channels > 1) {
    facts_.remarks.push_back(
        fmt::format("the sound's {} channels were mixed down to their mean", info.channels));
  }
  reader_ = std::make_unique<SoundReader>(input, std::move(sound), channels);
}

}  // namespace tagflow::numbers

#include "numbers/sinks.hpp"

#include <fmt/core.h>
#include <tagflow/media/raster.hpp>

#include <stdexcept>
#include <utility>

#include "numbers/text.hpp"

namespace tagflow::numbers {

void TextSink::operator()(const filters::Items<float>& numbers) {
  output_.write(lines_of(numbers));
}

void SoundSink::finish() {
  writer_.finish();
  if (writer_.clipped() > 0) {
    remarks_.push_back(
        fmt::format("{} of the samples were clipped to between -1 and 1; a .wav file "
                    "would keep them",
                    writer_.clipped()));
  }
}

PictureSink::PictureSink(std::filesystem::path path, const Dimensions& dimensions,
                         const Layout& layout, Remarks& remarks)
    : path_(std::move(path)), assembly_(dimensions, layout), remarks_(remarks) {
  if (dimensions.width == 0) {
    throw std::runtime_error("only the rank that reads a picture knows its size; add --width");
  }
}

void PictureSink::operator()(const filters::Items<float>& numbers) {
  assembly_.add(numbers);
}

void PictureSink::finish(Firing& firing) {
  if (firing.stop_token().stop_requested()) {
    return;
  }
  media::write_raster(path_, assembly_.picture());
  if (assembly_.clipped() > 0) {
    remarks_.push_back(
        fmt::format("{} of the numbers were clipped to the picture's levels; a .f32 "
                    "file would keep them",
                    assembly_.clipped()));
  }
}

}  // namespace tagflow::numbers

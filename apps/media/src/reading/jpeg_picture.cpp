#include "reading/jpeg_picture.hpp"

#include <fmt/core.h>
#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <csetjmp>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

// These need <cstdio> before them, and the first before the second.
#include <jpeglib.h>
//
#include <jerror.h>

#include "reading/orientation.hpp"
#include "size_limits.hpp"

namespace tagflow::media::detail {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

bool lacks_scans(const jpeg_decompress_struct& jpeg) {
  if (jpeg.coef_bits == nullptr) {
    return false;
  }
  const auto is_rough = [](const auto& missing_bits) {
    return std::ranges::any_of(missing_bits, [](int bits) { return bits != 0; });
  };
  return std::any_of(jpeg.coef_bits, jpeg.coef_bits + jpeg.num_components, is_rough);
}

/// Whether the last warning says that libjpeg will paint over a part that is lost. Cameras cause
/// the other warnings every day.
bool warns_of_loss(const jpeg_decompress_struct& jpeg) {
  switch (jpeg.err->msg_code) {
    case JWRN_ARITH_BAD_CODE:
    case JWRN_BOGUS_PROGRESSION:
    case JWRN_HIT_MARKER:
    case JWRN_HUFF_BAD_CODE:
    case JWRN_MUST_RESYNC:
      return true;
    case JWRN_JPEG_EOF:
      // It may lack just its last marker. If a Huffman scan lacks more, another warning follows.
      return lacks_scans(jpeg) || jpeg.arith_code != FALSE;
    default:
      return false;
  }
}

/// A decompressor that prints nothing. An exception must not pass through C code, so its errors
/// leave libjpeg by `longjmp`.
class Decompressor {
 public:
  Decompressor() {
    jpeg_.client_data = this;
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = [](j_common_ptr jpeg) { std::longjmp(owner_of(jpeg).on_error_, 1); };
    errors_.emit_message = [](j_common_ptr jpeg, int /*level*/) {
      if (warns_of_loss(owner_of(jpeg).jpeg_)) {
        jpeg->err->error_exit(jpeg);
      }
    };
    call([this] { jpeg_create_decompress(&jpeg_); });
  }

  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() { jpeg_destroy_decompress(&jpeg_); }

  jpeg_decompress_struct& jpeg() noexcept { return jpeg_; }

  /// The jump skips destructors, so `calls` must hold nothing that needs one.
  void call(const std::invocable auto& calls) {
    if (setjmp(on_error_) != 0) {
      throw std::runtime_error(fmt::format("it cannot be decoded as JPEG ({})", last_message()));
    }
    calls();
  }

  void read_header(std::span<const std::uint8_t> file) {
    call([&] {
      jpeg_mem_src(&jpeg_, file.data(), file.size());
      jpeg_save_markers(&jpeg_, exif_marker, 0xFFFF);
      jpeg_read_header(&jpeg_, TRUE);
    });
  }

 private:
  static Decompressor& owner_of(j_common_ptr jpeg) {
    return *static_cast<Decompressor*>(jpeg->client_data);
  }

  std::string last_message() {
    std::array<char, JMSG_LENGTH_MAX> text{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), text.data());
    return text.data();
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf on_error_{};
};

Orientation orientation_of(const jpeg_decompress_struct& jpeg) {
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
        exif_data_new_from_data(marker->data, marker->data_length), exif_data_unref);
    const ExifEntry* entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry != nullptr && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2) {
      return Orientation::from_exif(
          exif_get_short(entry->data, exif_data_get_byte_order(exif.get())));
    }
  }
  return {};
}

using Colour = std::array<std::uint8_t, 3>;

/// By JFIF's equations, in 16 bits of fraction.
Colour from_rgb(int red, int green, int blue) {
  constexpr int half = (1 << 15) - 1;
  constexpr int middle = (128 << 16) + half;
  const auto level = [](int scaled) { return static_cast<std::uint8_t>(scaled >> 16); };
  return {level((19595 * red) + (38470 * green) + (7471 * blue) + half),
          level((32768 * blue) - (11059 * red) - (21709 * green) + middle),
          level((32768 * red) - (27439 * green) - (5329 * blue) + middle)};
}

Colour from_inks(const std::uint8_t* inks, bool are_inverted) {
  const auto light = [&](int ink) { return are_inverted ? inks[ink] : 255 - inks[ink]; };
  const auto under_black = [&](int ink) { return ((light(ink) * light(3)) + 127) / 255; };
  return from_rgb(under_black(0), under_black(1), under_black(2));
}

Colour colour_of(const std::uint8_t* pixel, const jpeg_decompress_struct& jpeg) {
  switch (jpeg.out_color_space) {
    case JCS_RGB:
      return from_rgb(pixel[0], pixel[1], pixel[2]);
    case JCS_CMYK:
      // Adobe's programs store the light that an ink lets through.
      return from_inks(pixel, jpeg.saw_Adobe_marker != FALSE);
    default:
      return {pixel[0], pixel[1], pixel[2]};
  }
}

ChromaLayout layout_of(const jpeg_decompress_struct& jpeg) {
  if (jpeg.num_components == 1) {
    return ChromaLayout::grey;
  }
  const auto is_halved = [&jpeg](int jpeg_component_info::* factor) {
    const int luma = jpeg.comp_info[0].*factor;
    return luma == 2 * (jpeg.comp_info[1].*factor) && luma == 2 * (jpeg.comp_info[2].*factor);
  };
  if (jpeg.jpeg_color_space != JCS_YCbCr || !is_halved(&jpeg_component_info::h_samp_factor)) {
    return ChromaLayout::yuv444;
  }
  return is_halved(&jpeg_component_info::v_samp_factor) ? ChromaLayout::yuv420
                                                        : ChromaLayout::yuv422;
}

/// With a unit, JFIF's densities are a size for printing, which viewers ignore.
Rational pixel_aspect_of(const jpeg_decompress_struct& jpeg) {
  const bool is_told = jpeg.density_unit == 0 && jpeg.X_density > 0 && jpeg.Y_density > 0;
  return is_told ? Rational{jpeg.X_density, jpeg.Y_density} : Rational{1, 1};
}

VideoFormat format_of(const jpeg_decompress_struct& jpeg) {
  check_size_limits(jpeg.image_width, jpeg.image_height);
  if (jpeg.jpeg_color_space == JCS_UNKNOWN) {
    throw std::runtime_error(
        fmt::format("its {} components are of no known colour space", jpeg.num_components));
  }
  return {.width = static_cast<int>(jpeg.image_width),
          .height = static_cast<int>(jpeg.image_height),
          .layout = layout_of(jpeg),
          .range = ColourRange::full,
          .pixel_aspect = pixel_aspect_of(jpeg)};
}

void spread_over_planes(std::span<const std::uint8_t> pixels, const jpeg_decompress_struct& jpeg,
                        int y, Frame& frame) {
  const std::span luma = frame.edit_plane(0).row(y);
  if (frame.format().layout == ChromaLayout::grey) {
    std::ranges::copy(pixels, luma.begin());
    return;
  }
  const int colour_row = y / frame.format().rows_per_sample(1);
  const int colour_shift = frame.format().columns_per_sample(1) - 1;
  const std::span blue = frame.edit_plane(1).row(colour_row);
  const std::span red = frame.edit_plane(2).row(colour_row);
  const std::size_t pixel_size = pixels.size() / luma.size();
  for (std::size_t x = 0; x < luma.size(); ++x) {
    const Colour colour = colour_of(&pixels[x * pixel_size], jpeg);
    luma[x] = colour[0];
    blue[x >> colour_shift] = colour[1];
    red[x >> colour_shift] = colour[2];
  }
}

}  // namespace

bool suits_libjpeg(std::span<const std::uint8_t> file) {
  Decompressor decompressor;
  try {
    decompressor.read_header(file);
    return true;
  } catch (const std::runtime_error&) {
    const int cause = decompressor.jpeg().err->msg_code;
    return cause != JERR_SOF_UNSUPPORTED && cause != JERR_BAD_PRECISION;
  }
}

Frame decode_jpeg(std::span<const std::uint8_t> file) {
  Decompressor decompressor;
  jpeg_decompress_struct& jpeg = decompressor.jpeg();
  decompressor.read_header(file);
  Frame frame(format_of(jpeg));
  if (jpeg.jpeg_color_space == JCS_YCbCr) {
    jpeg.out_color_space = JCS_YCbCr;
  }
  // Where the frame keeps the colour samples as they are, it gets them from plain copies.
  jpeg.do_fancy_upsampling = frame.format().layout == ChromaLayout::yuv444 ? TRUE : FALSE;
  decompressor.call([&] { jpeg_start_decompress(&jpeg); });
  std::vector<std::uint8_t> pixels(std::size_t{jpeg.output_width} *
                                   static_cast<std::size_t>(jpeg.output_components));
  for (int y = 0; y < frame.format().height; ++y) {
    JSAMPROW row = pixels.data();
    decompressor.call([&] { jpeg_read_scanlines(&jpeg, &row, 1); });
    spread_over_planes(pixels, jpeg, y, frame);
  }
  return upright(std::move(frame), orientation_of(jpeg));
}

}  // namespace tagflow::media::detail

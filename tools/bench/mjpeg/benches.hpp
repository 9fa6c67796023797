#pragma once

#include "bench/mjpeg/clips.hpp"
#include "bench/setting.hpp"

namespace tagflow::bench {

/// Races whole processes over `clip`, repeated to last long enough.
void compare_speed(const Clip& clip, const Setting& setting);

/// Finds the lowest quality at which `--tune psnr` reaches ffmpeg's PSNR, and compares the sizes.
void compare_size(const Clip& clip, const Setting& setting);

inline void bench_mjpeg(const Setting& setting) {
  for (const auto& [name, file] :
       {std::pair("1080p", "video/street_1080p.264"), std::pair("CIF", "video/foreman_cif.264")}) {
    const Clip clip = make_clip(name, file, setting);
    compare_speed(clip, setting);
    compare_size(clip, setting);
  }
}

}  // namespace tagflow::bench

# Defines PkgConfig::TAGFLOW_CODECS if the libraries of tagflow::media are there, both for Tagflow's
# build and for the installed package. The prefix keeps it apart from a user's own search for them.

set(TAGFLOW_CODECS_MODULES libavformat>=59.27 libavcodec libavutil libswscale libexif libjpeg)
set(TAGFLOW_CODECS_NEEDS
    "pkg-config, libexif, libjpeg-turbo, and libavformat, libavcodec, libavutil and libswscale of \
FFmpeg 5.1 or later")

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TAGFLOW_CODECS QUIET IMPORTED_TARGET ${TAGFLOW_CODECS_MODULES})
endif()

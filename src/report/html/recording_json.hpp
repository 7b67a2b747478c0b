// Recordings are most of a page's weight, so they have a compact form of their own, which is not public.
#pragma once

#include <map>

#include "playback/playback.hpp"
#include "report/json_text.hpp"

namespace riglint {

/// More would only make the page larger.
constexpr int plotted_digits = 4;

/// A page's images, each once, as data URLs.
class PageImages {
 public:
  std::size_t place_of(const SpriteImage& image);
  Json take() { return std::move(urls_); }

 private:
  std::map<const SpriteImage*, std::size_t> places_;
  Json urls_ = Json::array();
};

/// As recording.js reads it.
Json recording_json(const Recording& recording, PageImages& images);

}  // namespace riglint

#include "formats/pictures/image.hpp"

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <webp/decode.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cmath>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "support/text.hpp"

namespace riglint {
namespace pictures {
namespace {

/// Holds the header of all but a file that starts with a large colour profile or thumbnail.
constexpr std::size_t head_bytes = 4096;
/// Larger images are decoded one at a time, so that memory does not grow with the number of threads.
constexpr double most_pixels_side_by_side = 1 << 20;
constexpr std::string_view xml_spaces = " \t\r\n";

const std::uint8_t* data_of(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}
int length_of(std::string_view bytes) {
  return static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
}
bool is_webp(std::string_view bytes) { return bytes.starts_with("RIFF"); }

std::optional<Vec2> raster_size(std::string_view bytes) {
  // stb calls a PNG damaged whose size is past its own limit.
  if (bytes.size() >= 24 && bytes.starts_with("\x89PNG") && bytes.substr(12, 4) == "IHDR") {
    Vec2 size{0.0};
    for (int i = 0; i < 8; ++i) size[i / 4] = size[i / 4] * 256 + data_of(bytes)[16 + i];
    return size;
  }
  int width = 0;
  int height = 0;
  const int is_read = is_webp(bytes)
                          ? WebPGetInfo(data_of(bytes), bytes.size(), &width, &height)
                          : stbi_info_from_memory(data_of(bytes), length_of(bytes), &width, &height, nullptr);
  // A BMP that is stored from the top down has a negative height.
  return is_read != 0 ? std::optional(glm::abs(Vec2{width, height})) : std::nullopt;
}

/// Empty where the tag has none.
std::string_view xml_attribute(std::string_view tag, std::string_view name) {
  for (std::size_t open = 0; (open = tag.find_first_of("\"'")) != std::string_view::npos;) {
    const std::size_t close = tag.find(tag[open], open + 1);
    if (close == std::string_view::npos) break;
    std::string_view key = tag.substr(0, tag.substr(0, open).find_last_not_of(" \t\r\n=") + 1);
    key.remove_prefix(key.find_last_of(xml_spaces) + 1);
    if (key == name) return tag.substr(open + 1, close - open - 1);
    tag.remove_prefix(close + 1);
  }
  return {};
}

/// Takes it off the front of `text`. 0 where there is none.
double take_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n,+"), text.size()));
  double number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
  return number;
}

/// At CSS's 96 pixels an inch. A percentage, or no length at all, is of the view box.
double svg_length_px(std::string_view text, double view_px) {
  constexpr std::array<std::pair<std::string_view, double>, 5> per_inch{
      {{"in", 1}, {"cm", 2.54}, {"mm", 25.4}, {"pt", 72}, {"pc", 6}}};
  const double number = take_number(text);
  if (number == 0) return view_px;
  for (const auto& [unit, count] : per_inch) {
    if (text.starts_with(unit)) return number * 96 / count;
  }
  return text.starts_with('%') ? number * view_px / 100 : number;
}

std::optional<Vec2> svg_size(std::string_view text) {
  std::size_t start = 0;
  while ((start = text.find('<', start)) != std::string_view::npos &&
         !text.substr(start).starts_with("<svg")) {
    start = text.substr(start).starts_with("<!--") ? text.find("-->", start) : start + 1;
  }
  const std::size_t end = text.find('>', start);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view tag = text.substr(start, end - start);
  std::string_view box = xml_attribute(tag, "viewBox");
  std::array<double, 4> view{};
  for (double& number : view) number = take_number(box);
  return Vec2{svg_length_px(xml_attribute(tag, "width"), view[2]),
              svg_length_px(xml_attribute(tag, "height"), view[3])};
}

Vec2 read_size(const Files& files, const Path& image) {
  const File file = files.open(image);
  const std::string head = file.read(0, head_bytes);
  refuse_lfs_pointer(head);
  const auto size_in = is_vector_image(image) ? svg_size : raster_size;
  std::optional<Vec2> size = size_in(head);
  if (!size && file.size() > head.size()) size = size_in(file.read());
  if (!size || !(size->x > 0 && size->y > 0)) {
    fail(ErrorCode::malformed, "it is damaged, or is no PNG, JPEG, WebP, SVG, PSD, TGA, BMP or GIF image");
  }
  capacity::require(std::ceil(size->x) * std::ceil(size->y), image_pixels,
                    fmt::format("it is {:.15g} by {:.15g}", size->x, size->y));
  return *size;
}

struct SizeOrError {
  Vec2 size_px{0.0};
  std::optional<InputError> error;
};

}  // namespace
}  // namespace pictures

bool is_vector_image(const Path& image) { return extension_of(image) == ".svg"; }

Vec2 image_size_px(const Files& files, const Path& image) {
  using pictures::SizeOrError;
  const auto& known = files.memo().get<SizeOrError>(path_text(absolute_path(image)), [&]() -> SizeOrError {
    try {
      return {pictures::read_size(files, image)};
    } catch (const InputError& error) {
      return {.error = error};
    }
  });
  if (known.error) throw InputError(*known.error);
  return known.size_px;
}

void decode_image(const Files& files, const Path& image, const std::function<void(const Pixels&)>& use) {
  const Vec2 size_px = image_size_px(files, image);
  if (is_vector_image(image)) fail(ErrorCode::unsupported, "riglint reads only the size of an SVG");
  static std::mutex large_image;
  std::unique_lock turn(large_image, std::defer_lock);
  if (size_px.x * size_px.y > pictures::most_pixels_side_by_side) turn.lock();

  const std::string bytes = files.open(image).read();
  const std::uint8_t* data = pictures::data_of(bytes);
  Pixels pixels;
  using Block = std::unique_ptr<std::uint8_t, void (*)(void*)>;
  const Block block = pictures::is_webp(bytes)
                          ? Block(WebPDecodeRGBA(data, bytes.size(), &pixels.width, &pixels.height), WebPFree)
                          : Block(stbi_load_from_memory(data, pictures::length_of(bytes), &pixels.width,
                                                        &pixels.height, nullptr, 4),
                                  stbi_image_free);
  if (!block || Vec2{pixels.width, pixels.height} != size_px) {
    fail(ErrorCode::malformed, "its pixels are damaged, or are stored in a way that riglint cannot decode");
  }
  pixels.rgba = {block.get(), std::size_t{4} * pixels.width * pixels.height};
  use(pixels);
}

std::string encode_png(const Pixels& pixels) {
  std::string png;
  const auto append = [](void* out, void* bytes, int count) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), count);
  };
  stbi_write_png_to_func(append, &png, pixels.width, pixels.height, 4, pixels.rgba.data(), 0);
  return png;
}

}  // namespace riglint

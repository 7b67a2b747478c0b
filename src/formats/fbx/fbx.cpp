// FBX 6100 and 7x00, binary and ASCII.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "formats/fbx/ascii.hpp"
#include "formats/fbx/binary.hpp"
#include "formats/fbx/import.hpp"
#include "formats/source.hpp"
#include "support/text.hpp"

namespace riglint {
namespace fbx {
namespace {

constexpr std::int64_t oldest_edited_version = 7000;
constexpr std::int64_t newest_version = 7700;
constexpr std::array<std::string_view, 1> extensions{".fbx"};

double frame_rate(const Scene& scene) {
  constexpr double ntsc = 1000.0 / 1001;
  // By `TimeMode`. Zero is for the modes that leave the rate to another setting.
  constexpr std::array<double, 19> rates{0,  120,       100,       60,        50,        48,   30,
                                         30, 30 * ntsc, 30 * ntsc, 25,        24,        1000, 24 * ntsc,
                                         0,  96,        72,        60 * ntsc, 120 * ntsc};
  const auto mode = static_cast<std::size_t>(scene.settings().integer("TimeMode", 0));
  const std::string old_rate(scene.root()["Version5"]["Settings"]["FrameRate"].text());
  for (const double rate :
       {mode < rates.size() ? rates[mode] : 0, scene.settings().number("CustomFrameRate").value_or(0),
        std::strtod(old_rate.c_str(), nullptr)}) {
    if (rate >= 0.001 && rate <= 100'000) return rate;
  }
  return 30;
}

Vec3 axis_of(const Properties& settings, const std::string& name, int fallback) {
  const std::int64_t index = settings.integer(name, fallback);
  Vec3 axis{0.0};
  axis[index >= 0 && index < 3 ? static_cast<int>(index) : fallback] =
      settings.integer(name + "Sign", 1) < 0 ? -1 : 1;
  return axis;
}

void read_axes_and_units(const Properties& settings, Rig& rig) {
  rig.up = axis_of(settings, "UpAxis", 1);
  rig.front = axis_of(settings, "FrontAxis", 2);
  if (glm::dot(rig.up, rig.front) != 0) rig.front = rig.up.z == 0 ? Vec3{0, 0, 1} : Vec3{0, -1, 0};
  const double centimetres = settings.number("UnitScaleFactor").value_or(1);
  rig.metres_per_unit = (centimetres > 1e-12 && centimetres < 1e12 ? centimetres : 1) / 100;
}

void list_omissions(Import& import) {
  for (const Object& object : import.scene.objects()) {
    // A character definition names bones for retargeting, and moves nothing.
    if (object.type == "Constraint" && object.subtype != "Character") {
      import.leave_out("constraints, unless baked into keys", object.name);
    }
  }
  for (auto& [feature, names] : import.omissions) {
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    import.rig.unsimulated.push_back(valid_utf8(fmt::format("{} ({})", feature, listed(names))));
  }
}

bool recognises(const Source& source) {
  return starts_as_binary(source.head) || starts_as_ascii(source.head);
}

Rig read(const Source& source) {
  const std::string bytes =
      starts_as_binary(source.head) ? source.file.read() : decode_text(source.file.read());
  const Document document(bytes);
  const Scene scene(document);
  Import import{scene, find_authoring_program(document.root())};
  import.rig.documents.front().origin = {.program = import.program,
                                         .is_imported_in_world_space = true,
                                         .rest_pose_is_a_frame = true,
                                         .weights_are_relative = true};
  if (document.version() < oldest_edited_version) {
    import.rig.documents.front().origin.why_read_only =
        "FBX 6100 keeps its takes in an older form, which is not rewritten; export it as FBX 2011 or later";
  }
  read_axes_and_units(scene.settings(), import.rig);
  read_nodes(import);
  read_meshes(import);
  read_takes(import, frame_rate(scene));
  note_moved_skins(import);
  find_bind_scales(import);
  list_omissions(import);
  if (document.version() > newest_version) {
    import.rig.notices.push_back(fmt::format("FBX version {} is newer than riglint knows, and was read as {}",
                                             document.version(), newest_version));
  }
  return std::move(import.rig);
}

}  // namespace
}  // namespace fbx

extern const Editor fbx_editor;
extern const Format fbx_format{.name = "fbx",
                               .title = "FBX",
                               .extensions = fbx::extensions,
                               .recognises = fbx::recognises,
                               .read = fbx::read,
                               .editor = &fbx_editor};

}  // namespace riglint

#include "simulate/borrow_clips.hpp"

#include <set>

#include "support/error.hpp"
#include "support/text.hpp"

namespace riglint {

std::vector<Clip> borrow_clips(Rig& rig, Rig donor, std::string_view donor_name) {
  if (donor.format != rig.format) fail(ErrorCode::unsupported, "its format differs from the rig's");
  std::map<std::string_view, NodeId> nodes;
  for (NodeId id = 0; id < rig.nodes.size(); ++id) nodes.emplace(without_namespace(rig.nodes[id].name), id);
  std::set<std::string> unmatched;
  bool any_matched = false;
  const auto bind = [&](std::vector<Track>& tracks) {
    std::vector<Track> bound;
    for (Track& track : tracks) {
      if (track.property == Property::parameter) continue;
      const std::string& name = donor.nodes[track.target].name;
      const auto match = nodes.find(without_namespace(name));
      if (match == nodes.end()) {
        unmatched.insert(name);
        continue;
      }
      track.target = match->second;
      bound.push_back(std::move(track));
      any_matched = true;
    }
    tracks = std::move(bound);
  };
  for (Clip& clip : donor.clips) {
    bind(clip.tracks);
    for (Layer& layer : clip.layers) bind(layer.tracks);
  }
  const std::vector<std::string> names(unmatched.begin(), unmatched.end());
  if (!any_matched) fail(ErrorCode::malformed, "its clips move no node that the rig has");
  if (!names.empty())
    rig.notices.push_back(fmt::format("{} keys {}, which the rig lacks", donor_name, listed(names)));
  return std::move(donor.clips);
}

}  // namespace riglint

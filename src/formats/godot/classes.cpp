#include "formats/godot/classes.hpp"

#include <algorithm>
#include <initializer_list>

namespace riglint::godot {

Space space_of(std::string_view type, const Section& node) {
  using Names = std::initializer_list<std::string_view>;
  const auto is = [&](Names names) { return std::ranges::count(names, type) > 0; };
  const auto ends = [&](Names names) {
    return std::ranges::any_of(names, [&](std::string_view name) { return type.ends_with(name); });
  };
  const auto has = [&](Names keys) {
    return std::ranges::any_of(keys, [&](std::string_view key) { return static_cast<bool>(node.find(key)); });
  };
  if (type.starts_with("NavigationAgent")) return Space::none;
  if (ends({"2D"}) ||
      is({"AnimatedSprite", "BackBufferCopy", "CanvasGroup", "CanvasModulate", "ParallaxLayer", "Sprite",
          "TileMap", "TileMapLayer", "TouchScreenButton", "YSort"})) {
    return Space::flat;
  }
  if (ends({"3D"}) ||
      is({"Decal", "FogVolume", "GridMap", "LightmapGI", "LightmapProbe", "ReflectionProbe", "RootMotionView",
          "VoxelGI", "Spatial", "MeshInstance", "KinematicBody", "RigidBody"})) {
    return Space::solid;
  }
  if (ends({"Bar", "Button", "Container", "Dialog", "Edit", "Label", "Menu", "Panel", "Rect", "Separator",
            "Slider"}) ||
      is({"CanvasLayer", "CheckBox", "ColorPicker", "Control", "GraphNode", "ItemList", "Popup", "SpinBox",
          "Tabs", "TextureProgress", "Tree", "VideoPlayer", "VideoStreamPlayer", "Window"}) ||
      has({"layout_mode", "anchors_preset", "anchor_right", "offset_right", "margin_right"})) {
    return Space::ui;
  }
  if (node.find("transform").numbers().size() == 12) return Space::solid;
  return node.find("position").numbers().size() == 2 ? Space::flat : Space::none;
}

}  // namespace riglint::godot

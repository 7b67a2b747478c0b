# Gives the scene the script that `probe` wrote, and squashes it. Answers with the bounds of all that the node
# draws, in the world, before and after.
extends SceneTree


func bounds(node: Node) -> Array:
	if node is Polygon2D:
		var points: PackedVector2Array = node.global_transform * node.polygon
		var box := Rect2(points[0], Vector2.ZERO)
		for point in points:
			box = box.expand(point)
		return [box.end.y, box.size.y, box.get_area()]
	var solid: AABB = node.global_transform * node.get_aabb()
	return [solid.position.y, solid.size.y, solid.get_volume()]


func _process(_delta: float) -> bool:
	var question: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://question.txt"))
	var scene: Node = load("res://" + question.scene).instantiate()
	scene.set_script(load("res://squash.gd"))
	scene.figure = scene.get_node(question.figure)
	root.add_child(scene)
	var before := bounds(scene.find_child("Skin"))
	scene.squash(question.amount)
	var after := bounds(scene.find_child("Skin"))
	FileAccess.open("res://answer.txt", FileAccess.WRITE).store_string(JSON.stringify([before, after]))
	return true

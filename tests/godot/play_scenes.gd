# Plays each clip of some scenes from a new copy, and notes where every node is on the frames that are asked for.
# It is written for Godot 4; test_playing.py turns the few words that differ into those of Godot 3.
extends SceneTree


func _process(_delta):
	var question = JSON.parse_string(FileAccess.get_file_as_string("res://question.txt"))
	var answer = {}
	for path in question:
		answer[path] = {}
		for clip in question[path]:
			answer[path][clip] = play(path, clip, question[path][clip])
	var file = FileAccess.open("res://answer.txt", FileAccess.WRITE)
	file.store_string(JSON.stringify(answer))
	file.close()
	return true


# "duck>idle" plays the first to its end, and then the second. "TREE" leaves it to the scene's AnimationTree.
func play(path, clip, frames):
	var scene = load("res://" + path).instantiate()
	var mixer = scene.get_node("AnimationTree" if clip == "TREE" else "AnimationPlayer")
	if clip != "TREE" and scene.has_node("AnimationTree"):
		scene.get_node("AnimationTree").free()
	root.add_child(scene)
	if ">" in clip:
		mixer.play(clip.split(">")[0])
		mixer.advance(0)
		mixer.advance(10)
	if clip != "TREE":
		mixer.play(clip.split(">")[-1])
	var poses = []
	for frame in range(int(frames.max()) + 1):
		mixer.advance(1.0 / 60 if frame else 0.0)
		if float(frame) in frames:
			poses.append({})
			note(scene, poses[-1])
	scene.free()
	return poses


func note(node, pose):
	var path = str(node.get_path()).trim_prefix("/root")
	if node is Node2D:
		var t = node.global_transform
		pose[path] = [t.x.x, t.x.y, 0, t.y.x, t.y.y, 0, 0, 0, 1, t.origin.x, t.origin.y, 0]
	elif node is Node3D:
		var t = node.global_transform
		pose[path] = []
		for v in [t.basis.x, t.basis.y, t.basis.z, t.origin]:
			pose[path] += [v.x, v.y, v.z]
	for child in node.get_children():
		note(child, pose)

<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="riglint" tests="14" failures="2" errors="1" skipped="6">
  <testsuite name="art/hero.glb" tests="7" failures="1" errors="0" skipped="3">
    <testcase classname="art/hero.glb" name="art/hero.glb: read" file="art/hero.glb"/>
    <testcase classname="art/hero.glb" name="art/hero.glb: shear: Land" file="art/hero.glb">
      <failure message="Land, frames 5-20: the scale of Torso skews Arm by 34.7° at frame 12.">- error[shear] Land, frames 5-20: the scale of Torso skews Arm by 34.7° at frame 12.
- Also on: Hand.
- Fix: key the squash on a childless bone.</failure>
    </testcase>
    <testcase classname="art/hero.glb" name="art/hero.glb: anchor-displacement: Land" file="art/hero.glb">
      <skipped message="no contact"/>
    </testcase>
    <testcase classname="art/hero.glb" name="art/hero.glb: shear: Jump" file="art/hero.glb">
      <system-out>- warning[shear] Jump, frames 5-20: the scale of Torso skews Arm by 3.0° at frame 12.
- Fix: key the squash on a childless bone.</system-out>
    </testcase>
    <testcase classname="art/hero.glb" name="art/hero.glb: anchor-displacement: Jump" file="art/hero.glb">
      <skipped message="no contact"/>
    </testcase>
    <testcase classname="art/hero.glb" name="art/hero.glb: shear: Idle" file="art/hero.glb"/>
    <testcase classname="art/hero.glb" name="art/hero.glb: anchor-displacement: Idle" file="art/hero.glb">
      <skipped message="no contact"/>
    </testcase>
  </testsuite>
  <testsuite name="art/rope.json" tests="5" failures="1" errors="0" skipped="3">
    <testcase classname="art/rope.json" name="art/rope.json: read" file="art/rope.json">
      <system-out>- linted the skin red, and left out blue; --skin all lints each</system-out>
    </testcase>
    <testcase classname="art/rope.json" name="art/rope.json: simulate: physics constraints" file="art/rope.json">
      <skipped message="not simulated: physics constraints"/>
    </testcase>
    <testcase classname="art/rope.json" name="art/rope.json: shear: rest pose" file="art/rope.json">
      <failure message="rest pose: the scale of Torso skews Arm by 40.0°.">- error[shear] rest pose: the scale of Torso skews Arm by 40.0°.
- Fix: key the squash on a childless bone.</failure>
    </testcase>
    <testcase classname="art/rope.json" name="art/rope.json: shear: Tug" file="art/rope.json">
      <skipped message="the rest pose already fails this check"/>
    </testcase>
    <testcase classname="art/rope.json" name="art/rope.json: anchor-displacement: Tug" file="art/rope.json">
      <skipped message="no contact"/>
    </testcase>
  </testsuite>
  <testsuite name="art/torn.glb" tests="1" failures="0" errors="1" skipped="0">
    <testcase classname="art/torn.glb" name="art/torn.glb: read" file="art/torn.glb">
      <error message="the file has no JSON chunk">- the file has no JSON chunk</error>
    </testcase>
  </testsuite>
  <testsuite name="riglint" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="riglint" name="riglint: run">
      <system-out>- riglint.toml:3: this table matches nothing: no file &quot;cape.glb&quot;</system-out>
    </testcase>
  </testsuite>
</testsuites>

#include "formats/fbx/curves.hpp"

#include <doctest/doctest.h>

namespace riglint::fbx {
namespace {

using doctest::Approx;

/// One tick is one second.
ReadCurve curve_from(const std::string& body, int version = 7100) {
  const std::string text = fmt::format("FBXHeaderExtension: {{ FBXVersion: {} }} C: {{ {} }}", version, body);
  return read_curve(Document(text).root()["C"], 1);
}

/// Keys of 0, 2 and 3 at 0, 1 and 3 s, so chords of 2 and 0.5.
ReadCurve three_keys(int flags, std::string_view words = "0,0,0,0", int version = 7100) {
  return curve_from(fmt::format("KeyTime: 0,1,3 KeyValueFloat: 0,2,3 KeyAttrFlags: {} KeyAttrDataFloat: {} "
                                "KeyAttrRefCount: 3",
                                flags, words),
                    version);
}

double at(const ReadCurve& read, double time_s) {
  double value = 0;
  evaluate(read.curve.value(), time_s, {&value, 1});
  return value;
}

double slope(const ReadCurve& read, double time_s, double side) {
  return (at(read, time_s + side * 1e-7) - at(read, time_s)) / (side * 1e-7);
}

TEST_CASE("FBX key attributes cover runs of keys") {
  const ReadCurve read =
      curve_from("KeyTime: 0,1,2,3,4 KeyValueFloat: 0,1,2,3,4 KeyAttrFlags: 2,258,4 KeyAttrRefCount: 2,1,2");
  CHECK(at(read, 1.5) == 1);
  CHECK(at(read, 2.5) == 3);
  CHECK(at(read, 3.5) == 3.5);
}

TEST_CASE("stored FBX tangents are decimals in 7100, and bit patterns later") {
  // 0x3F800000 is 1 as a float, and 0xC0000000 is -2.
  for (const ReadCurve& read :
       {three_keys(0x408, "1,-2,0,0"), three_keys(0x408, "1065353216,-1073741824,0,0", 7400)}) {
    CHECK(slope(read, 1, 1) == Approx(1));
    CHECK(slope(read, 1, -1) == Approx(-2));
  }
  const Curve weighted =
      three_keys(0x3000408, fmt::format("0,0,{},0", 8000 + (1000 << 16)), 7400).curve.value();
  CHECK(weighted.handles[0].out_time == Approx(0.8));
  CHECK(weighted.handles[0].in_time == Approx(0.9));
}

TEST_CASE("automatic FBX tangents follow their flags") {
  CHECK(slope(three_keys(0x2008), 1, 1) == Approx(1));  // from neighbour to neighbour
  CHECK(slope(three_keys(0x2008), 0, 1) == Approx(2));
  CHECK(slope(three_keys(0x6008), 0, 1) == Approx(0));
  CHECK(slope(three_keys(0x8), 1, -1) == Approx(1.25));             // the mean of 1 and 2/3 * 2 + 1/3 * 0.5
  CHECK(slope(three_keys(0x8, "100,0,0,0"), 1, 1) == Approx(0.5));  // full bias: the chord out
  const auto middle_slope = [](std::string_view values, int flags) {
    return slope(curve_from(fmt::format(
                     "KeyTime: 0,1,2 KeyValueFloat: {} KeyAttrFlags: {} KeyAttrRefCount: 3", values, flags)),
                 1, 1);
  };
  CHECK(middle_slope("0,10,11", 0x6008) == Approx(3));  // not 5.5: the handle stops at the next key's value
  CHECK(middle_slope("0,10,10", 0x3008) == Approx(0));
}

TEST_CASE("TCB keys follow Kochanek and Bartels") {
  // T = C = B = 0.5: out is 0.25 * (1.5 * 1.5 * 2 + 0.5 * 0.5 * 0.5), and in 0.25 * 0.75 * (2 + 0.5).
  const ReadCurve read = three_keys(0x208, "0.5,0.5,0.5,0");
  CHECK(slope(read, 1, 1) == Approx(1.15625));
  CHECK(slope(read, 1, -1) == Approx(0.46875));
}

TEST_CASE("the key list of FBX 6100 holds every kind of key") {
  const ReadCurve read = curve_from(
      "Key: 0,0,L, 1,2,C,s, 2,3,C,n, 3,4,U,s,5,6,a,0.5,0.25, 4,5,U,p,9,9,n,r,0.5, 5,6,U,t,9,9,9, 6,9,U,a,n "
      "Post-Extrapolation: { Type: A Repetition: 1 }");
  CHECK_FALSE(read.is_damaged);
  CHECK(at(read, 0.5) == 1);
  CHECK(at(read, 1.5) == 2);
  CHECK(at(read, 2.5) == 4);
  CHECK(read.curve.value().handles[3].out_value == Approx(4 + 5 * 0.5));
  CHECK(read.curve.value().handles[3].in_time == Approx(0.75));
  CHECK(slope(read, 5, 1) == Approx(2));  // from 5 to 9 in 2 s
  CHECK(at(read, 100) == Approx(18));
}

TEST_CASE("an FBX curve that never changes is cut to one key") {
  const std::string level = "KeyTime: 0,1,2 KeyValueFloat: 5,5,5 KeyAttrRefCount: 3 KeyAttrFlags: 1032 ";
  CHECK(curve_from(level).curve.value().values == std::vector<double>{5});
  CHECK(curve_from(level + "KeyAttrDataFloat: 1,1,0,0").curve.value().values.size() == 3);
  CHECK_FALSE(curve_from("Default: 1").curve.has_value());
}

TEST_CASE("bad FBX keys are dropped or put in order") {
  const ReadCurve holed = curve_from("KeyTime: 0,1,2,3 KeyValueFloat: 0,nan,4");
  CHECK(holed.is_damaged);
  CHECK(at(holed, 1) == 2);
  CHECK(at(curve_from("KeyTime: 2,0 KeyValueFloat: 4,0"), 0.5) == 1);
  const ReadCurve cut = curve_from("Key: 0,0,L, 2,4,L, 3");
  CHECK(cut.is_damaged);
  CHECK(at(cut, 1) == 2);
  CHECK(at(three_keys(0x408, "nan,inf,0,0"), 1) == 2);
}

}  // namespace
}  // namespace riglint::fbx

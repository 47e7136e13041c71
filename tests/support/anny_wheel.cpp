#include "support/anny_wheel.h"

#include <fmt/ranges.h>

#include "ossa/base/bytes.h"
#include "ossa/body/anny/wheel.h"
#include "ossa/media/codec.h"

namespace ossa {
namespace {

/// In decimetres, as in the wheel. A name that ends in "." stands for both sides.
struct Tube {
  std::string name;
  std::string parent;
  Vec3 head;
  Vec3 tail;
  float half_width = 0.4f;
  std::string group = "body";
};

std::vector<Tube> figure() {
  const Tube listed[] = {{"root", "", {0, 0.5, 0}, {0, 0.7, 0}, 1},
                         {"spine05", "root", {0, 0.7, 0}, {0, 1.9, 0}, 1},
                         {"spine03", "spine05", {0, 1.9, 0}, {0, 2.8, 0}, 0.8f},
                         {"spine02", "spine03", {0, 2.8, 0}, {0, 4.3, 0}, 1},
                         {"spine01", "spine02", {0, 4.3, 0}, {0, 5.8, 0}, 1},
                         {"breast.", "spine02", {0.5, 3.8, 0}, {0.5, 3.8, 0.9}, 0.1f},
                         {"neck01", "spine01", {0, 5.8, 0}, {0, 6.8, 0}},
                         {"head", "neck01", {0, 6.8, 0}, {0, 8, 0}, 0.8f},
                         {"clavicle.", "spine01", {0.3, 5.2, 0}, {1.7, 5.2, 0}},
                         {"upperarm01.", "clavicle.", {1.7, 5.2, 0}, {4.3, 5.2, -0.2}},
                         {"lowerarm01.", "upperarm01.", {4.3, 5.2, -0.2}, {5.5, 5.2, -0.1}},
                         {"lowerarm02.", "lowerarm01.", {5.5, 5.2, -0.1}, {6.7, 5.2, 0}},
                         {"wrist.", "lowerarm02.", {6.7, 5.2, 0}, {8, 5.2, 0}},
                         {"upperleg01.", "root", {1, 0.5, 0}, {1, -0.5, 0}},
                         {"upperleg02.", "upperleg01.", {1, -0.5, 0}, {1, -3.7, 0}},
                         {"lowerleg01.", "upperleg02.", {1, -3.7, 0}, {1, -7.6, 0}},
                         {"foot.", "lowerleg01.", {1, -7.6, 0}, {1, -7.6, 1.4}},
                         {"toe1-1.", "foot.", {0.8, -7.8, 1.4}, {0.8, -7.8, 1.9}, 0.1f},
                         {"toe3-1.", "foot.", {1, -7.8, 1.4}, {1, -7.8, 1.9}, 0.1f},
                         {"jaw", "head", {0, 7, 0}, {0, 7, 0.7}, 0.1f, "helper-tongue"},
                         {"eye.L", "jaw", {0.3, 7.4, 0.6}, {0.3, 7.4, 0.9}, 0.1f, "helper-l-eye"},
                         {"eye.R", "jaw", {-0.3, 7.4, 0.6}, {-0.3, 7.4, 0.9}, 0.1f, "helper-r-eye"},
                         {"special01", "head", {0, 8, 0}, {0, 9, 0}, 1, "helper-hair"}};
  std::vector<Tube> tubes;
  for (const Tube& tube : listed) {
    for (const char* side : {"L", "R"}) {
      Tube& added = tubes.emplace_back(tube);
      if (!tube.name.ends_with('.')) break;
      added.name += side;
      if (tube.parent.ends_with('.')) added.parent += side;
      if (*side == 'R') added.head.x *= -1, added.tail.x *= -1;
    }
  }
  return tubes;
}

struct Drawing {
  std::vector<Vec3> points;
  std::string obj;
  int quads = 0;
  std::vector<std::string> bones;
  std::vector<std::string> weights;

  /// Each quad has a cell of its own in the atlas.
  void add_quad(std::array<int, 4> corners) {
    const Vec2 cell(quads % 32, quads / 32);
    for (const Vec2 corner : {Vec2(0, 0), {1, 0}, {1, 1}, {0, 1}}) {
      const Vec2 uv = (cell + 0.1f + 0.8f * corner) / 32.0f;
      obj += fmt::format("vt {} {}\n", uv.x, uv.y);
    }
    obj += "f";
    for (int c = 0; c < 4; ++c) obj += fmt::format(" {}/{}", corners[c] + 1, 4 * quads + c + 1);
    obj += "\n";
    ++quads;
  }

  void add_tube(const Tube& tube) {
    constexpr int steps = 4;
    const Vec3 along = unit(tube.tail - tube.head);
    const Vec3 u = unit(cross(along, std::abs(along.y) > 0.5f ? axis_z : axis_y)) * tube.half_width;
    const Vec3 v = cross(along, u);
    const int first = points.size();
    const int last = first + 4 * steps;
    std::vector<std::string> skin;
    for (int ring = 0; ring <= steps; ++ring) {
      for (const Vec3 out : {u + v, v - u, -u - v, u - v}) {
        skin.push_back(fmt::format("[{}, 1]", points.size()));
        const Vec3 p = points.emplace_back(mix(tube.head, tube.tail, 1.0f * ring / steps) + out);
        obj += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
      }
    }
    obj += fmt::format("g {}\n", tube.group);
    for (int at = first; at < last; at += 4) {
      for (int c = 0; c < 4; ++c)
        add_quad({at + c, at + (c + 1) % 4, at + 4 + (c + 1) % 4, at + 4 + c});
    }
    add_quad({first + 3, first + 2, first + 1, first});
    add_quad({last, last + 1, last + 2, last + 3});

    const auto end = [](int ring) {
      return fmt::format(R"({{"strategy": "MEAN", "vertex_indices": [{}, {}]}})", ring, ring + 2);
    };
    bones.push_back(fmt::format(R"("{}": {{"parent": "{}", "roll": 0, "head": {}, "tail": {}}})",
                                tube.name, tube.parent, end(first), end(last)));
    weights.push_back(fmt::format(R"("{}": [{}])", tube.name, fmt::join(skin, ",")));
  }

  std::string target(const std::function<Vec3(Vec3)>& offset_at) const {
    std::string text;
    for (std::size_t p = 0; p < points.size(); ++p) {
      const Vec3 d = offset_at(points[p]);
      if (d != Vec3(0)) text += fmt::format("{} {:.3f} {:.3f} {:.3f}\n", p, d.x, d.y, d.z);
    }
    return text;
  }
};

std::string gzip(const std::string& text) {
  const std::string archive = write_zip(std::array{ZipMember{"", text}});
  const ZipEntry entry = list_zip(archive).front();
  std::string file = std::string("\x1f\x8b\x08").append(7, '\0').append(entry.packed);
  append_number(file, entry.crc);
  append_number<std::uint32_t>(file, text.size());
  return file;
}

}  // namespace

std::vector<ZipMember> tiny_anny_files() {
  Drawing drawing;
  for (const Tube& tube : figure()) drawing.add_tube(tube);
  const auto scaled = [&](Vec3 by) { return gzip(drawing.target([=](Vec3 p) { return p * by; })); };
  const auto moved = [&](Vec3 by, float above) {
    return drawing.target([=](Vec3 p) { return p.y > above ? by : Vec3(0); });
  };
  const std::string mask = encode_image(Bitmap({256, 256}, {0, 0, 0, 255}), ImageFormat::png);
  std::vector<ZipMember> files{
      {"3dobjs/base.obj", drawing.obj},
      {"rigs/standard/rig.default.json", fmt::format("{{{}}}", fmt::join(drawing.bones, ","))},
      {"rigs/standard/weights.default.json",
       fmt::format(R"({{"weights": {{{}}}}})", fmt::join(drawing.weights, ","))},
      {"targets/macrodetails/height/young-maxheight.target.gz", scaled({0, 0.2, 0})},
      {"targets/macrodetails/height/old-maxheight.target.gz", scaled({0, 0.2, 0})},
      {"targets/macrodetails/height/minheight.target.gz", scaled({0, -0.2, 0})},
      {"targets/macrodetails/universal-maxweight.target.gz", scaled({0, 0, 0.5})},
      {"targets/macrodetails/universal-female-maxmuscle.target.gz", scaled({0.1, 0, 0})},
      {"targets/macrodetails/universal-female-child.target.gz", "never read"},
      {"targets/macrodetails/asian.target.gz", gzip(moved({0, 0, 0.1}, -infinity))},
      {"targets/head/head-trans-forward.target.gz", gzip(moved({0, 0, 0.2}, 6.7f))},
      {"targets/head/head-trans-backward.target.gz", gzip(moved({0, 0, -0.1}, 6.7f))},
      {"targets/target.json", R"({"head": {"categories": [{"opposites": {
          "positive-unsided": "head-trans-forward", "negative-unsided": "head-trans-backward"}}]}})"},
      {"textures/mpfb_lips.jpg", mask},
      {"textures/mpfb_inside-mouth.jpg", mask},
      {"textures/mpfb_fingernails.jpg", mask}};
  for (ZipMember& file : files) file.name.insert(0, "anny/data/mpfb2/");
  files.push_back(
      {"anny/data/faceunits01/targets/faceunits/jawOpen.target", moved({0, -0.05, 0}, 6.7f)});
  return files;
}

const anny::Model& tiny_anny() {
  static const anny::Model model =
      anny::unpack_model(pack_model(anny::read_wheel(write_zip(tiny_anny_files()))));
  return model;
}

}  // namespace ossa

#include "ossa/pipeline/project/project.h"

#include <gtest/gtest.h>

#include "ossa/base/file_state.h"
#include "ossa/base/temporary.h"
#include "ossa/check/limits.h"
#include "ossa/pipeline/project/credits.h"
#include "ossa/pipeline/project/front_view.h"

namespace ossa::projects {
namespace {

Project parse(const std::string& more) {
  return parse_project("[base]\nsource = 'builtin:mannequin'\n" + more);
}

std::string refusal(const std::string& more) {
  try {
    parse(more);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(ProjectFile, EachFaultGivesItsLineAndKey) {
  const std::pair<std::string, std::string> faults[] = {
      {"hieght = 2", "line 3: base.hieght: there is no such key"},
      {"height = -2", "line 3: base.height"},
      {"mend = 'yes'", "line 3: base.mend: expected true or false"},
      {"[gears.a]\nshell = 'gloves'", "line 3: gears: there is no such key"},
      {"[gear.a]\nshell = 'mittens'", "line 4: gear.a.shell"},
      {"[gear.a]\nshell = 'gloves'\nover = ['b']", "line 5: gear.a.over"},
      {"[gear.a]\nshell = 'gloves'\nhold = 'a.obj'", "line 3: gear.a: needs exactly one"},
      {"[gear.'../a']\nshell = 'gloves'", "line 3: gear.../a: \"../a\" cannot name a file"},
      {"[gear.a]\nshell = 'gloves'\n[gear.A]\nshell = 'feet'", "line 5: gear.A: differs only"},
      {"[morphs]\npresets = ['heavy']", "line 4: morphs.presets: only ANNY"},
      {"[templates.a]\nskin = 'b'", "line 4: templates.a.skin"},
      {"[limits]\n\npinchh = 3", "line 5: \"pinchh\" is not a limit"},
      {"[target]\nengine = 'doom'", "line 4: target.engine"},
      {"[generate.a]\ncommand = 'draw > a'\noutputs = ['a']", "line 4: generate.a.command"},
      {"[generate.a]\ncommand = ['x']\ninputs = ['a']\noutputs = ['a']", "line 5: generate.a.inp"},
  };
  for (const auto& [text, start] : faults) {
    EXPECT_EQ(refusal(text).substr(0, start.size()), start);
  }
}

TEST(ProjectFile, KeepsArgumentsWholeAndOrdersGenerators) {
  const Project project = parse(
      "[generate.mesh]\ncommand = ['lift', 'a, b']\ninputs = ['art\\a.png']\noutputs = ['a.glb']\n"
      "[generate.sheet]\ncommand = ['draw']\noutputs = ['./art/a.png']\n"
      "[limits]\nholes = 3\npinch = { warn = 1, fail = 30 }");
  ASSERT_EQ(project.generators.size(), 2);
  EXPECT_EQ(project.generators[0].name, "sheet");
  EXPECT_EQ(project.generators[1].command, (std::vector<std::string>{"lift", "a, b"}));
  EXPECT_EQ(parse_limits(project.limits).holes.fail, 3);
  EXPECT_EQ(parse_limits(project.limits).pinch.warn, 1);
}

class ProjectCache : public testing::Test {
 protected:
  /// One build of a step that copies the input, and then does `meanwhile`.
  Step copy(const std::string& setting = "", const std::function<void()>& meanwhile = [] {}) {
    Snapshot snapshot(folder / "out");
    if (is_declared) snapshot.digest(to_string(input));
    if (!is_declared) snapshot.start_reading(change_time(input).value_or(0));
    StepCache cache(folder / "cache", snapshot);
    Step done = cache.run("copy", Recipe(setting), [&](Step& step) {
      step.products = {{"copy", read_file(input)}};
      step.note_inputs({&input, 1});
      meanwhile();
    });
    was_spoilt = snapshot.has_changed(to_string(input));
    cache.prune();
    return done;
  }

  void SetUp() override { write_file(input, "old"); }

  TemporaryFolder folder;
  Path input = folder / "input";
  bool is_declared = true;
  bool was_spoilt = false;
};

TEST_F(ProjectCache, GoesByContentAndSettings) {
  EXPECT_EQ(copy().state, StepState::ran);
  write_file(input, "old");
  EXPECT_EQ(copy().state, StepState::cached);
  write_file(input, "new");
  EXPECT_EQ(copy().products.at(0).bytes, "new");
  write_file(folder / "cache/notes.txt", "the user's");
  EXPECT_EQ(copy("other").state, StepState::ran);
  EXPECT_EQ(files_below(folder / "cache").size(), 2);
}

TEST_F(ProjectCache, KeepsNothingThatWasEditedInMidRun) {
  for (const bool declared : {true, false}) {
    is_declared = declared;
    write_file(input, "old");
    copy("", [&] { write_file(input, "new"); });
    EXPECT_TRUE(was_spoilt);
    EXPECT_EQ(copy().products.at(0).bytes, "new");
  }
}

TEST_F(ProjectCache, ADamagedEntryIsMadeAgain) {
  copy();
  const Path entry = files_below(folder / "cache").at(0);
  std::string bytes = read_file(entry);
  bytes.replace(bytes.find("copyold"), 7, "copyodd");
  write_file(entry, bytes);
  EXPECT_EQ(copy().products.at(0).bytes, "old");
}

constexpr Pixel paper{230, 220, 200, 255};
constexpr Pixel red{200, 0, 0, 255};
constexpr Pixel blue{0, 0, 200, 255};

void paint(Bitmap& sheet, int left, int top, int width, int height, Pixel color) {
  for (int y = top; y < top + height; ++y) std::fill_n(&sheet.at(left, y), width, color);
}

/// The front view's arms reach past a third of the sheet, and over the side view's toes.
Bitmap turnaround() {
  Bitmap sheet({300, 140}, paper);
  paint(sheet, 0, 70, 300, 1, {0, 0, 0, 255});
  paint(sheet, 55, 10, 20, 100, red);
  paint(sheet, 5, 30, 120, 8, red);
  paint(sheet, 50, 125, 30, 6, blue);  // A caption.
  paint(sheet, 140, 10, 14, 100, blue);
  paint(sheet, 115, 102, 30, 8, blue);
  paint(sheet, 230, 10, 20, 100, blue);
  return sheet;
}

TEST(FrontView, TakesOneFigureWholeAndNothingElse) {
  for (const int size : {75, 300}) {
    const Bitmap view = front_view(turnaround(), {.size = size});
    ASSERT_EQ(view.size, (PixelSize{size, size}));
    Bounds figure;
    for (int i = 0; i < size * size; ++i) {
      const Pixel pixel = view.pixels[i];
      ASSERT_GE(pixel[0], red[0]) << "a guide line, a caption or another view is left";
      if (pixel[1] < 150) figure.add(Vec3(glm::ivec3(i % size, i / size, 0)));
    }
    EXPECT_EQ(view.at(0, 0), paper);
    EXPECT_NEAR(figure.size().x, 0.8 * size, 2);
    EXPECT_NEAR(figure.size().y, 0.8 * size * 100 / 120, 2);
    EXPECT_NEAR(figure.centre().x, size / 2.0, 1.5);
  }
}

TEST(FrontView, RefusesASheetWithoutThreeFigures) {
  Bitmap sheet = turnaround();
  paint(sheet, 230, 10, 20, 100, paper);
  EXPECT_THROW(front_view(sheet, {}), Error);
  EXPECT_THROW(front_view(Bitmap({8, 8}, paper), {}), Error);
}

TEST(Credits, ReadsWhatFilesSayOfThemselves) {
  EXPECT_EQ(stated_credit(R"({"nodes": [{}], "asset": {"version": "2.0", "generator": "G",
                              "extras": {"author": "A", "license": 7}}})",
                          "a.gltf"),
            (Credit{{"author", "A"}, {"generator", "G"}}));
  EXPECT_EQ(stated_credit("# author: B\r\n#\r\n# license CC0\r\nv 0 0 0\n# author: C", "a.obj"),
            (Credit{{"author", "B"}, {"licence", "CC0"}}));
  EXPECT_TRUE(stated_credit("glTF, cut short", "a.glb").empty());
}

}  // namespace
}  // namespace ossa::projects
